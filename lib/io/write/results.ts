import type { AdBatch } from "../read/ads.js";
import { ByteWriter } from "./byte-writer.js";
import { cellLayout } from "./results/cells.js";
import { resultColumns } from "./results/columns.js";
import { delimitedLayout } from "./results/delimited.js";
import { asArray, asLines, openRtbLayout, resultObject } from "./results/json.js";
import type { Layout, LayoutOptions, Results, Rows } from "./results/layout.js";
import { terminalLayout } from "./results/terminal.js";
import { BINARY_FORMATS, type BinaryFormat, isBinaryFormat, type Printable } from "./table.js";

export const RESULT_FORMATS = ["table", "jsonl", "json", "csv", "tsv", "openrtb", ...BINARY_FORMATS] as const;
export type ResultFormat = (typeof RESULT_FORMATS)[number];

export interface ResultOptions extends LayoutOptions {
  format: ResultFormat;
}

/** Formats results. No call depends on an earlier one. */
export interface Writer<Answered extends Rows = Results, Text = Printable, Data = Printable> {
  /** What precedes the rows. It takes the first batch, if the input has one. */
  head(batch?: Pick<AdBatch, "header">): Text;
  rows(results: Answered): Data;
  /** Takes back what `rows` gave, for reuse, once it has been written. */
  recycle(rows: Data): void;
  readonly tail: Text;
}

const LAYOUTS: Record<Exclude<ResultFormat, BinaryFormat>, (options: LayoutOptions) => Layout> = {
  table: terminalLayout,
  jsonl: (options) => asLines(resultObject(options)),
  json: (options) => asArray(resultObject(options)),
  csv: (options) => delimitedLayout(",", options),
  tsv: (options) => delimitedLayout("\t", options),
  openrtb: openRtbLayout,
};

// Kept apart: V8 optimizes a long loop by on-stack replacement, and would deoptimize at code that follows it.
function writeRows<Answered extends Rows>(
  layout: Layout<Answered>,
  out: ByteWriter,
  results: Answered,
): void {
  const count = results.batch.texts.ends.length;
  for (let index = 0; index < count; index++) layout.row(out, results, index);
}

export function createResultWriter(options: ResultOptions): Writer {
  const { format } = options;
  return isBinaryFormat(format) ? createCellWriter(options) : layoutWriter(LAYOUTS[format](options));
}

export function layoutWriter<Answered extends Rows>(layout: Layout<Answered>): Writer<Answered> {
  const out = new ByteWriter();

  return {
    head: (batch) => layout.head?.(batch?.header ?? []) ?? "",
    rows(results) {
      writeRows(layout, out, results);
      return out.take();
    },
    recycle: (bytes) => out.recycle(bytes as Uint8Array),
    tail: layout.tail ?? "",
  };
}

function createCellWriter(options: LayoutOptions): Writer {
  const cellsOf = cellLayout(options);
  return {
    head: (batch) => ({ columns: resultColumns(options, batch?.header ?? []), rows: [] }),
    rows: (results) => ({ rows: cellsOf(results) }),
    recycle() {},
    tail: { rows: [] },
  };
}
