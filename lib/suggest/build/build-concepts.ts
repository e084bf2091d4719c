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
import { type TokenStream, TokenStreamWriter } from "./token-stream.js";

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

/** A concept's content is its top phrases by DF-ICF: this many, as in the method of ../published.ts. */
const CONTENT_SIZE = 200;

export function buildConcepts(inputs: ConceptInputs): Concepts {
  const { order, firstNodes, documentNodes } = sortByCategory(inputs.labels);
  const phrases = findPhrases(readTokens(inputs, order), firstNodes, inputs.queryCounts, inputs.maxPhrase);
  const documentPhrases = forwardIndex(
    phrases,
    order.length,
    ANALYZERS[inputs.analyzer].isUnfiltered ? 0 : 1,
  );

  const taxonomy = new Taxonomy(inputs.taxonomy);
  const counter = new SubtreeCounter(taxonomy, { phrases, documentPhrases, documentNodes });
  const sizes = new Uint32Array(taxonomy.size);
  const contents = new MatrixBuilder();
  for (let node = 0; node < taxonomy.size; node++) {
    for (const phrase of counter.best(node, CONTENT_SIZE)) contents.add(phrase, counter.scores[phrase]);
    contents.endRow();
    sizes[node] = counter.documents;
  }
  return { phrases, documentPhrases, documentNodes, sizes, contents: contents.finish(phrases.counts.length) };
}

/** The labelled documents in the order of their first categories, and their categories in that order. */
function sortByCategory(labels: SparseMatrix) {
  const { offsets } = labels;
  const nodes = labels.columns.slice();
  const order = range(rowCount(labels)).filter((document) => rowLength(labels, document) > 0);
  for (const document of order)
    if (rowLength(labels, document) > 1) nodes.subarray(offsets[document], offsets[document + 1]).sort();
  order.sort((left, right) => nodes[offsets[left]] - nodes[offsets[right]]);
  const lists = new ListWriter();
  for (const document of order) lists.add(nodes, offsets[document], offsets[document + 1]);
  const firstNodes = Uint32Array.from(order, (document) => nodes[offsets[document]]);
  return { order, firstNodes, documentNodes: lists.finish() };
}

function readTokens({ texts, queries, analyzer }: ConceptInputs, order: readonly number[]): TokenStream {
  const writer = new TokenStreamWriter(ANALYZERS[analyzer]);
  writer.add(texts, order);
  writer.add(queries);
  return writer.finish();
}

/** Each document's phrases of `minQuality` or more: the postings, transposed by a counting sort. */
function forwardIndex({ postings, qualities }: Phrases, documentCount: number, minQuality: number): IdLists {
  const reader = new ListReader(postings, postingOf(documentCount, 0));
  const forEachPosting = (visit: (document: number, phrase: number) => void): void => {
    for (let phrase = 0; phrase < qualities.length; phrase++) {
      const count = qualities[phrase] >= minQuality ? reader.read(phrase) : 0;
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
