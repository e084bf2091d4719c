import type { SparseMatrix } from "../sparse/csr.js";
import { checkMatrix, checkOffsets, checkTexts, expect } from "../storage/checks.js";
import type { TextBatch } from "../text/text-batch.js";
import type { IdLists } from "./id-lists.js";

/** Phrases are numbered in the order of their keys, as strings. */
export interface Phrases {
  /** Each one's key, then a field separator and its usual spelling if that differs. */
  readonly texts: TextBatch;
  /** Document frequencies. */
  readonly counts: Uint32Array;
  /** Phrase quality, up to 255: how good a keyword it makes, whatever the topic. 0 for boilerplate and fragments. */
  readonly qualities: Uint8Array;
  /** The sum of the hashes of its stems, which its plural, other endings and other word orders share. */
  readonly variantKeys: Int32Array;
  /** A posting for each document that holds it. */
  readonly postings: IdLists;
}

/** What a model file holds for suggesting keywords. Documents are numbered in the order of their categories. */
export interface Concepts {
  readonly phrases: Phrases;
  readonly documentPhrases: IdLists;
  readonly documentNodes: IdLists;
  /** How many documents each node's subtree holds. */
  readonly sizes: Uint32Array;
  /** Node × phrase: DF-ICF, largest first. */
  readonly contents: SparseMatrix;
}

export function checkConcepts(concepts: Concepts, nodeCount: number): void {
  const part = "the concept index";
  const { phrases, documentPhrases, documentNodes, sizes, contents } = concepts;
  const checkLists = ({ offsets, bytes }: IdLists, count: number): void =>
    checkOffsets(offsets, count, bytes.length, part);
  checkTexts(phrases.texts, part);
  const phraseCount = phrases.texts.ends.length;
  for (const { length } of [phrases.counts, phrases.qualities, phrases.variantKeys])
    expect(length === phraseCount, part);
  checkLists(phrases.postings, phraseCount);
  const documentCount = documentNodes.offsets.length - 1;
  expect(documentCount >= 0 && sizes.length === nodeCount, part);
  checkLists(documentNodes, documentCount);
  checkLists(documentPhrases, documentCount);

  checkMatrix(contents, nodeCount, phraseCount, part);
}
