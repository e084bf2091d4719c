import { packTexts, type TextBatch } from "../text/text-batch.js";
import { type ReadOptions, withInput } from "./input.js";
import { readLineBlocks } from "./lines.js";
import type { Source } from "./source.js";
import { findColumn, knowsNames, readRows, requireColumn } from "./table.js";

export interface QueryBatch {
  texts: TextBatch;
  /** How often each query was asked; once, where this is absent. */
  counts?: Float64Array;
}

/** Streams a query log. */
export function readQueries(source: Source, options: ReadOptions = {}): AsyncIterable<QueryBatch> {
  return withInput<QueryBatch>(source, options, async function* (input) {
    if (input.kind === "lines") {
      for await (const { bytes, ends } of readLineBlocks(input)) yield { texts: { bytes, ends } };
      return;
    }
    for await (const { header, rows } of readRows(input, knowsNames(["query", "count"]))) {
      if (rows.length === 0) continue;
      const query = requireColumn(input, header, ["query"]);
      const count = findColumn(header, ["count"]);
      const counts = count < 0 ? undefined : Float64Array.from(rows, (row) => Number(row[count]));
      yield { texts: packTexts(rows.map((row) => row[query])), counts };
    }
  });
}
