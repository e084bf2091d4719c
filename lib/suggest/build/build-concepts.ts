import { range } from "../../arrays.js";
import { MatrixBuilder, rowCount, rowLength, type SparseMatrix } from "../../sparse/csr.js";
import { Taxonomy, type TaxonomyData } from "../../taxonomy/taxonomy.js";
import { ANALYZERS, type AnalyzerName } from "../../text/analyzer.js";
import type { TextBatch } from "../../text/text-batch.js";
import type { Concepts, Phrases } from "../concepts.js";
import { type IdLists, ListReader, ListWriter } from "../id-lists.js";
import { documentOf, postingOf } from "../postings.js";
import { SubtreeCounter } from "../subtree-counter.js";
import { findPhrases } from "./phrases.js";
import { StreamWriter, type WordStream } from "./word-stream.js";

export interface ConceptInputs {
  readonly texts: TextBatch;
  /** Document × node. */
  readonly labels: SparseMatrix;
  readonly taxonomy: TaxonomyData;
  readonly analyzer: AnalyzerName;
  readonly maxPhrase: number;
  /** Search queries, and how often each was asked. */
  readonly queries: TextBatch;
  readonly queryCounts: Float64Array;
}

const CONTENT_SIZE = 200;

export function buildConcepts(inputs: ConceptInputs): Concepts {
  const { order, labels } = sortByCategory(inputs.labels);
  const firstNodes = labels.offsets.subarray(0, -1).map((at) => labels.columns[at]);
  const analyzer = ANALYZERS[inputs.analyzer];
  const phrases = findPhrases(
    readWords(inputs, order),
    firstNodes,
    inputs.queryCounts,
    analyzer,
    inputs.maxPhrase,
  );
  const documentPhrases = listByDocument(phrases, order.length, analyzer.isPublished ? 0 : 1);

  const documentNodes = new ListWriter();
  for (let document = 0; document < order.length; document++)
    documentNodes.add(labels.columns, labels.offsets[document], labels.offsets[document + 1]);

  const taxonomy = new Taxonomy(inputs.taxonomy);
  const counter = new SubtreeCounter(taxonomy, labels, documentPhrases, phrases.counts.length);
  const sizes = new Uint32Array(taxonomy.size);
  const contents = new MatrixBuilder();
  for (let node = 0; node < taxonomy.size; node++) {
    for (const phrase of counter.best(node, CONTENT_SIZE)) contents.add(phrase, counter.scores[phrase]);
    contents.endRow();
    sizes[node] = counter.documents;
  }
  return {
    phrases,
    documentPhrases,
    documentNodes: documentNodes.finish(),
    sizes,
    contents: contents.finish(phrases.counts.length),
  };
}

/** The labelled documents in the order of their first categories, and their labels in that order. */
function sortByCategory(given: SparseMatrix): { order: number[]; labels: SparseMatrix } {
  const { offsets, columns } = given;
  const sorted = columns.slice();
  const order = range(rowCount(given)).filter((document) => rowLength(given, document) > 0);
  for (const document of order)
    if (rowLength(given, document) > 1) sorted.subarray(offsets[document], offsets[document + 1]).sort();
  order.sort((left, right) => sorted[offsets[left]] - sorted[offsets[right]]);
  const labels = new MatrixBuilder();
  for (const document of order) {
    for (let at = offsets[document]; at < offsets[document + 1]; at++) labels.add(sorted[at], 1);
    labels.endRow();
  }
  return { order, labels: labels.finish(given.columnCount) };
}

function readWords({ texts, queries, analyzer }: ConceptInputs, order: readonly number[]): WordStream {
  const writer = new StreamWriter(ANALYZERS[analyzer]);
  writer.add(texts, order);
  writer.add(queries);
  return writer.finish();
}

/** Each document's phrases that have at least some appeal. */
function listByDocument(
  { postings, qualities }: Phrases,
  documentCount: number,
  leastAppeal: number,
): IdLists {
  const reader = new ListReader(postings, postingOf(documentCount, 0));
  const forEachPosting = (visit: (document: number, phrase: number) => void): void => {
    for (let phrase = 0; phrase < qualities.length; phrase++) {
      const count = qualities[phrase] >= leastAppeal ? reader.read(phrase) : 0;
      for (let i = 0; i < count; i++) visit(documentOf(reader.ids[i]), phrase);
    }
  };
  const offsets = new Uint32Array(documentCount + 1);
  forEachPosting((document) => offsets[document + 1]++);
  for (let document = 0; document < documentCount; document++) offsets[document + 1] += offsets[document];
  const next = offsets.slice();
  const phrases = new Uint32Array(offsets[documentCount]);
  forEachPosting((document, phrase) => {
    phrases[next[document]++] = phrase;
  });

  const lists = new ListWriter();
  for (let document = 0; document < documentCount; document++)
    lists.add(phrases, offsets[document], offsets[document + 1]);
  return lists.finish();
}
