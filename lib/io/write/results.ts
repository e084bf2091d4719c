import type { Predictions } from "../../classify/predictions.js";
import type { AdBatch } from "../read/ads.js";
import { ByteWriter } from "./byte-writer.js";
import { delimitedLayout } from "./results/delimited.js";
import { jsonLayout, jsonLinesLayout, openRtbLayout } from "./results/json.js";
import type { Layout, LayoutOptions, Results } from "./results/layout.js";
import { terminalLayout } from "./results/terminal.js";

export const RESULT_FORMATS = ["table", "jsonl", "json", "csv", "tsv", "openrtb"] as const;
export type ResultFormat = (typeof RESULT_FORMATS)[number];

export interface ResultOptions extends LayoutOptions {
  format: ResultFormat;
}

/** Formats results. No call depends on an earlier one. */
export interface ResultWriter {
  /** What precedes the rows. It takes the first batch, if the input has one. */
  head(batch?: Pick<AdBatch, "header">): string;
  /** `firstRow` is the number of the batch's first ad, counted from 1. */
  rows(batch: AdBatch, predictions: Predictions, firstRow: number): Uint8Array;
  /** Returns a buffer from `rows` for reuse, once it has been written. */
  recycle(bytes: Uint8Array): void;
  readonly tail: string;
}

const LAYOUTS: Record<ResultFormat, (options: LayoutOptions) => Layout> = {
  table: terminalLayout,
  jsonl: jsonLinesLayout,
  json: jsonLayout,
  csv: (options) => delimitedLayout(",", options),
  tsv: (options) => delimitedLayout("\t", options),
  openrtb: openRtbLayout,
};

// Kept apart: V8 optimizes a long loop by on-stack replacement, and would deoptimize at code that follows it.
function writeRows(layout: Layout, out: ByteWriter, results: Results): void {
  for (let index = 0; index < results.predictions.count; index++) layout.row(out, results, index);
}

export function createResultWriter(options: ResultOptions): ResultWriter {
  const layout = LAYOUTS[options.format](options);
  const out = new ByteWriter();

  return {
    head: (batch) => layout.head?.(batch?.header ?? []) ?? "",
    rows(batch, predictions, firstRow) {
      writeRows(layout, out, { batch, predictions, firstRow });
      return out.take();
    },
    recycle: (bytes) => out.recycle(bytes),
    tail: layout.tail ?? "",
  };
}
