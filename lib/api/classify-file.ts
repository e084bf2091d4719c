import type { Writable } from "node:stream";
import { invalid, oneOf, wholeNumber } from "../check-options.js";
import type { ClassifyOptions } from "../classify/options.js";
import type { ThoroughOptions } from "../encoder/options.js";
import { type AdSource, type AdSourceOptions, readAdBatches } from "../io/read/ad-source.js";
import type { AdBatch } from "../io/read/ads.js";
import { formatOfPath, outputFormat } from "../io/write/endings.js";
import { withResultOutput } from "../io/write/result-output.js";
import { RESULT_FORMATS, type ResultFormat } from "../io/write/results.js";
import { isBinaryFormat } from "../io/write/table.js";
import type { Category } from "../taxonomy/category.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import type { FormatWork, Tasks } from "./tasks.js";
import { encoderFor } from "./thorough.js";
import { resolveThreads, runOnBatches } from "./threads.js";

export interface FileOptions extends ClassifyOptions, AdSourceOptions, ThoroughOptions {
  /** A path, `-` for standard output, or a stream, which is left open. A file appears only if all goes well, and is gzipped if it ends in `.gz`. */
  readonly out: string | Writable;
  /** Default: that of the path's extension, or else `jsonl`. */
  readonly format?: ResultFormat;
  /** Repeats the input's own columns beside the results. */
  readonly keepColumns?: boolean;
  /** The IAB taxonomy that the format `openrtb` prints. */
  readonly cattax?: number;
  /** How many threads, the calling one included. Default: one for each core, but at most two for Parquet and xlsx. Workers start after 2 MiB of text. */
  readonly threads?: number;
  /** Told how many rows are done. */
  readonly onProgress?: (rows: number) => void;
}

export interface FileSummary {
  readonly rows: number;
  /** Each category that is some ad's best, with its number of ads, commonest first. */
  readonly topics: (Category & { readonly count: number })[];
}

export async function classifyFile(
  tasks: Tasks,
  source: AdSource,
  options: FileOptions,
): Promise<FileSummary> {
  const { classifier, taxonomy, path } = tasks.model;
  const settings = classifier.settings(options);
  const { out, onProgress } = { ...options };
  if (typeof out !== "string" && typeof out?.write !== "function")
    throw invalid("out", "a path or a writable stream", out);
  const formatting = {
    format: outputFormat(out, oneOf("format", options.format, RESULT_FORMATS)) ?? "jsonl",
    cattax: wholeNumber("cattax", options.cattax, 1),
    thorough: options.thorough,
  };
  const threads = threadsFor(source, formatting.format, options.threads);
  const writer = tasks.writer(formatting, settings);
  const counts = new Float64Array(taxonomy.size);
  let read = 0;
  let rows = 0;
  const workOf = (batch: AdBatch): FormatWork => {
    const firstRow = read + 1;
    read += batch.texts.ends.length;
    return { batch, settings, formatting, firstRow };
  };

  await withResultOutput(out, formatting.format, [source, path], async (output) => {
    const encoder = await encoderFor(tasks.model, options);
    const batches = readAdBatches(source, options);
    const results = runOnBatches(tasks, "predictAndFormat", batches, workOf, encoder ?? threads);
    for await (const [batch, { data, nodes }] of results) {
      if (rows === 0) await output.write(writer.head(batch));
      await output.write(data);
      writer.recycle(data);
      countNodes(counts, nodes);
      rows += nodes.length;
      onProgress?.(rows);
    }
    if (rows === 0) await output.write(writer.head());
    await output.write(writer.tail);
  });
  return {
    rows,
    topics: [...counts.keys()]
      .filter((node) => counts[node] > 0)
      .sort((left, right) => counts[right] - counts[left])
      .map((node) => ({ ...taxonomy.category(node), count: counts[node] })),
  };
}

/** The calling thread reads and writes Parquet and xlsx more slowly than one worker classifies. More only take memory. */
export function threadsFor(source: AdSource, format: ResultFormat, asked?: number): number {
  const threads = resolveThreads(asked);
  const isBinary = isBinaryFormat(format) || isBinaryFormat(formatOfPath(source));
  return asked === undefined && isBinary ? Math.min(threads, 2) : threads;
}

function countNodes(counts: Float64Array, nodes: Int32Array): void {
  for (let ad = 0; ad < nodes.length; ad++) if (nodes[ad] !== ROOT) counts[nodes[ad]]++;
}
