import type { Predictions } from "../../classify/predictions.js";
import type { AdBatch } from "../read/ads.js";
import { ByteWriter } from "./byte-writer.js";
import { cellLayout } from "./results/cells.js";
import { resultColumns } from "./results/columns.js";
import { delimitedLayout } from "./results/delimited.js";
import { jsonLayout, jsonLinesLayout, openRtbLayout } from "./results/json.js";
import type { Layout, LayoutOptions, Results } from "./results/layout.js";
import { terminalLayout } from "./results/terminal.js";
import { BINARY_FORMATS, type BinaryFormat, isBinaryFormat, type Printable } from "./table.js";

export const RESULT_FORMATS = ["table", "jsonl", "json", "csv", "tsv", "openrtb", ...BINARY_FORMATS] as const;
export type ResultFormat = (typeof RESULT_FORMATS)[number];

export interface ResultOptions extends LayoutOptions {
  format: ResultFormat;
}

/** Formats results. No call depends on an earlier one. */
export interface ResultWriter<Text = Printable, Rows = Printable> {
  /** What precedes the rows. It takes the first batch, if the input has one. */
  head(batch?: Pick<AdBatch, "header">): Text;
  /** `firstRow` is the number of the batch's first ad, counted from 1. */
  rows(batch: AdBatch, predictions: Predictions, firstRow: number): Rows;
  /** Takes back what `rows` gave, for reuse, once it has been written. */
  recycle(rows: Rows): void;
  readonly tail: Text;
}

const LAYOUTS: Record<Exclude<ResultFormat, BinaryFormat>, (options: LayoutOptions) => Layout> = {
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
  const { format } = options;
  if (isBinaryFormat(format)) return createCellWriter(options);
  const layout = LAYOUTS[format](options);
  const out = new ByteWriter();

  return {
    head: (batch) => layout.head?.(batch?.header ?? []) ?? "",
    rows(batch, predictions, firstRow) {
      writeRows(layout, out, { batch, predictions, firstRow });
      return out.take();
    },
    recycle: (bytes) => out.recycle(bytes as Uint8Array),
    tail: layout.tail ?? "",
  };
}

function createCellWriter(options: LayoutOptions): ResultWriter {
  const cellsOf = cellLayout(options);
  return {
    head: (batch) => ({ columns: resultColumns(options, batch?.header ?? []), rows: [] }),
    rows: (batch, predictions, firstRow) => ({ rows: cellsOf({ batch, predictions, firstRow }) }),
    recycle() {},
    tail: { rows: [] },
  };
}
