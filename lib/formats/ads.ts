import { packTexts, type TextBatch } from "../text/text-batch.js";
import { type Input, type ReadOptions, withInput } from "./input.js";
import { findLabelColumns, isLabelColumn, labelLikeColumns, labelsOf } from "./label-columns.js";
import { readLineBlocks, splitLines } from "./lines.js";
import { columnKey, isEmptyCell } from "./rows.js";
import type { Source } from "./source.js";
import { readRows, withPlan } from "./table.js";
import { findTextColumns, isAdColumn, textOf } from "./text-columns.js";

/** Consecutive ads, as plain data that can be posted to a thread. A batch is never empty. */
export interface AdBatch {
  texts: TextBatch;
  /** Present if the input has an id column. */
  ids?: (string | undefined)[];
  /** Present with the option `labels`. */
  labels?: string[][];
  /** The user's own columns, with the option `keepColumns`. The header is the same in every batch. */
  header?: string[];
  cells?: string[][];
}

export interface AdOptions extends ReadOptions {
  /** The columns that hold the text. By default they are found by their names. */
  columns?: readonly string[];
  keepColumns?: boolean;
  /** Also reads each ad's categories, from `labelColumn` or a column with a usual name. */
  labels?: boolean;
  labelColumn?: string;
}

/** Streams the ads or keywords of a file, one for each row, in order. */
export function readAds(source: Source, options: AdOptions = {}): AsyncIterable<AdBatch> {
  return withInput(source, options, (input) =>
    input.kind === "lines" && !options.columns?.length && !options.labels
      ? readAdLines(input, options)
      : readAdTable(input, options),
  );
}

async function* readAdLines(input: Input, { keepColumns }: AdOptions): AsyncGenerator<AdBatch> {
  for await (const block of readLineBlocks(input)) {
    const texts = { bytes: block.bytes, ends: block.ends };
    yield keepColumns
      ? { texts, header: ["text"], cells: splitLines(block).map((line) => [line]) }
      : { texts };
  }
}

export async function* readAdTable(input: Input, options: AdOptions): AsyncGenerator<AdBatch> {
  const named = [...(options.columns ?? []), options.labelColumn ?? "category"].map(columnKey);
  const blocks = readRows(input, (key) => named.includes(key) || isAdColumn(key) || isLabelColumn(key));
  const makePlan = (header: readonly string[]) => {
    const labels = options.labels ? findLabelColumns(input, header, options.labelColumn) : undefined;
    const reserved = [...labelLikeColumns(header), ...(labels ?? [])];
    return { labels, text: findTextColumns(input, header, options.columns, reserved) };
  };
  for await (const [{ header, rows }, { labels, text }] of withPlan(blocks, makePlan)) {
    if (rows.length === 0) continue;
    const batch: AdBatch = { texts: packTexts(rows.map((row) => textOf(row, text))) };
    if (text.id >= 0) batch.ids = rows.map((row) => (isEmptyCell(row[text.id]) ? undefined : row[text.id]));
    if (labels) batch.labels = rows.map((row) => labelsOf(row, labels));
    if (options.keepColumns) Object.assign(batch, { header, cells: rows });
    yield batch;
  }
}
