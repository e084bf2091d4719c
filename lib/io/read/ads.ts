import type { TextBatch } from "../../text/text-batch.js";
import { type Input, type ReadOptions, withInput } from "../bytes/input.js";
import { readLineBlocks, splitLines } from "../bytes/lines.js";
import type { Source } from "../bytes/source.js";
import { startsWithHeader } from "../tables/header.js";
import type { AdTableOptions } from "./ads/ad-rows.js";
import { knowsAdColumns } from "./ads/text-columns.js";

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
  return withInput(source, options, async function* (input) {
    const isLines =
      input.kind === "lines" ||
      (input.kind === "text" && !startsWithHeader(input.head, knowsAdColumns(options)));
    if (isLines && !options.labels && !options.columns?.length) yield* readAdLines(input, options);
    else yield* (await import("./ads/batches.js")).readAdBatches(input, options);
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
