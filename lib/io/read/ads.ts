import { packTexts, type TextBatch } from "../../text/text-batch.js";
import { type Input, quote, type ReadOptions, withInput } from "../bytes/input.js";
import { readLineBlocks, splitLines } from "../bytes/lines.js";
import type { Source } from "../bytes/source.js";
import { startsWithHeader } from "../tables/header.js";
import { adColumnTest, readAdTable, type TableJob } from "./ads/read-ad-table.js";

/** Consecutive ads, as plain data that can be posted to a thread. A batch is never empty. */
export interface AdBatch {
  texts: TextBatch;
  /** Present if the input has an id column. */
  ids?: (string | undefined)[];

  /** The user's own columns, with the option `keepColumns`. The header is the same in every batch. */
  header?: string[];
  cells?: string[][];
}

export interface AdOptions extends ReadOptions, Pick<TableJob, "columns" | "flag" | "prefersKeywords"> {
  keepColumns?: boolean;
}

/** Streams the ads or keywords of a file, one for each row, in order. */
export function readAds(source: Source, options: AdOptions = {}): AsyncIterable<AdBatch> {
  return withInput(source, options, (input) => {
    const { kind, head } = input;
    const isLines = kind === "lines" || (kind === "text" && !startsWithHeader(head, adColumnTest(options)));
    return (isLines && !options.columns?.length ? fromLines : fromTable)(input, options);
  });
}

/** Small, so that V8 has seen what happens between batches before it compiles the loops, and compiles them once. */
const FIRST_BLOCK_BYTES = 2048;

async function* fromLines(input: Input, { keepColumns }: AdOptions): AsyncGenerator<AdBatch> {
  for await (const block of readLineBlocks(input, undefined, FIRST_BLOCK_BYTES)) {
    const texts = { bytes: block.bytes, ends: block.ends };
    yield keepColumns
      ? { texts, header: ["text"], cells: splitLines(block).map((line) => [line]) }
      : { texts };
  }
}

async function* fromTable(input: Input, options: AdOptions): AsyncGenerator<AdBatch> {
  const { columns, flag, prefersKeywords } = options;
  let kept: string[] | undefined;
  for await (const { header, rows, texts, ids } of readAdTable(input, { columns, flag, prefersKeywords })) {
    if (rows.length === 0) continue;
    const batch: AdBatch = { texts: packTexts(texts) };
    if (ids) batch.ids = ids;
    if (options.keepColumns) {
      // The output's header is written with the first batch, and cannot grow.
      kept ??= [...header];
      for (const name of header.slice(kept.length))
        input.notice(`not keeping the field ${quote(name)}, which the first records lack`);
      batch.header = kept;
      batch.cells = rows.map((row) => row.slice(0, kept?.length));
    }
    yield batch;
  }
}
