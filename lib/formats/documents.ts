import type { TextBatch } from "../text/text-batch.js";
import { readAdTable } from "./ads.js";
import { type ReadOptions, withInput } from "./input.js";
import type { Source } from "./source.js";

export interface DocumentBatch {
  texts: TextBatch;
  /** Each document's labels as written: paths joined by ` > `, or ids. An unlabelled row has none. */
  labels: string[][];
}

export interface DocumentOptions extends ReadOptions {
  columns?: readonly string[];
  labelColumn?: string;
  /** Keeps the World and Regional branches of a Curlie or DMOZ dump. */
  keepWorldAndRegional?: boolean;
}

/** Streams labelled documents. */
export function readDocuments(source: Source, options: DocumentOptions = {}): AsyncIterable<DocumentBatch> {
  return withInput(source, options, async function* (input) {
    for await (const { texts, labels = [] } of readAdTable(input, { ...options, labels: true }))
      yield { texts, labels };
  });
}
