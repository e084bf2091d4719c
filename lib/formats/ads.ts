import { packTexts, type TextBatch } from "../text/text-batch.js";
import { fillPlaceholders, mayHoldMarkup } from "./ad-markup.js";
import { type AdTableOptions, knowsAdColumns, readAdTable } from "./ad-table.js";
import { startsWithHeader } from "./header.js";
import { type Input, quote, type ReadOptions, withInput } from "./input.js";
import { readLineBlocks, splitLines } from "./lines.js";
import { isEmptyCell } from "./rows.js";
import type { Source } from "./source.js";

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

export interface AdOptions extends ReadOptions, AdTableOptions {
  keepColumns?: boolean;
}

/** Streams the ads or keywords of a file, one for each row, in order. */
export function readAds(source: Source, options: AdOptions = {}): AsyncIterable<AdBatch> {
  return withInput(source, options, (input) => {
    const needsTable = options.labels || options.columns?.length;
    const isLines =
      input.kind === "lines" ||
      (input.kind === "text" && !startsWithHeader(input.head, knowsAdColumns(options)));
    return isLines && !needsTable ? readAdLines(input, options) : readAdRows(input, options);
  });
}

async function* readAdLines(input: Input, { keepColumns }: AdOptions): AsyncGenerator<AdBatch> {
  for await (const block of readLineBlocks(input)) {
    const texts = { bytes: block.bytes, ends: block.ends };
    yield keepColumns
      ? { texts, header: ["text"], cells: splitLines(block).map((line) => [line]) }
      : { texts };
  }
}

async function* readAdRows(input: Input, options: AdOptions): AsyncGenerator<AdBatch> {
  let kept: readonly string[] | undefined;
  let width = 0;
  for await (const { header, rows, lines, texts, labels, id } of readAdTable(input, options)) {
    const batch: AdBatch = { texts: packTexts(await withoutMarkup(texts)) };
    if (id >= 0) batch.ids = rows.map((row) => (isEmptyCell(row[id]) ? undefined : row[id].trim()));
    if (labels) batch.labels = labels;
    if (options.keepColumns) {
      // The output's header is written with the first batch, and cannot grow.
      kept ??= header;
      if (width > 0 && header.length > width) {
        input.notice(
          `not keeping ${header.slice(width).map(quote).join(", ")}, first met after line ${lines[0] - 1}`,
        );
      }
      width = header.length;
      batch.header = [...kept];
      batch.cells = header === kept ? rows : rows.map((row) => row.slice(0, kept?.length));
    }
    yield batch;
  }
}

async function withoutMarkup(texts: string[]): Promise<string[]> {
  if (!texts.some(mayHoldMarkup)) return texts;
  const { htmlToText } = await import("./html.js");
  return texts.map((text) => (mayHoldMarkup(text) ? htmlToText(fillPlaceholders(text)) : text));
}
