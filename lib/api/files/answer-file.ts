// What `classify` and `screen` share: reading ads, answering them on threads or with the encoder, and writing in order.
import type { Writable } from "node:stream";
import { invalid, oneOf } from "../../check-options.js";
import type { ThoroughOptions } from "../../encoder/options.js";
import { type AdSource, type AdSourceOptions, readAdBatches } from "../../io/read/ad-source.js";
import type { AdBatch } from "../../io/read/ads.js";
import { formatOfPath, outputFormat } from "../../io/write/endings.js";
import { withResultOutput } from "../../io/write/result-output.js";
import type { Writer } from "../../io/write/results.js";
import { isBinaryFormat } from "../../io/write/table.js";
import type { Formatted, Tasks } from "../tasks.js";
import { encoderFor } from "../thorough.js";
import { resolveThreads, runOnBatches } from "../threads.js";

export interface OutputOptions<Format> extends AdSourceOptions, ThoroughOptions {
  /** A path, `-` for standard output, or a stream, which is left open. A file appears only if all goes well, and is gzipped if it ends in `.gz`. */
  readonly out: string | Writable;
  /** Default: that of the path's extension, or else `jsonl`. */
  readonly format?: Format;
  /** Repeats the input's own columns beside the results. */
  readonly keepColumns?: boolean;
  /** How many threads, the calling one included. Default: one for each core, but at most two for Parquet and xlsx. Workers start after 2 MiB of text. */
  readonly threads?: number;
  /** Told how many rows are done. */
  readonly onProgress?: (rows: number) => void;
}

export interface FileJob<Name extends "predictAndFormat" | "screenAndFormat"> {
  readonly task: Name;
  readonly format: string;
  readonly writer: Omit<Writer, "rows">;
  workOf(batch: AdBatch, firstRow: number): Parameters<Tasks[Name]>[0];
  /** How many different answers there are. */
  readonly answers: number;
}

export function chooseFileFormat<Format extends string>(
  options: OutputOptions<Format>,
  formats: readonly Format[],
): Format {
  const { out, format } = { ...options };
  if (typeof out !== "string" && typeof out?.write !== "function")
    throw invalid("out", "a path or a writable stream", out);
  return (outputFormat(out, oneOf("format", format, formats)) ?? "jsonl") as Format;
}

/** Returns the number of rows, and of those with each answer. */
export async function answerFile<Name extends "predictAndFormat" | "screenAndFormat">(
  tasks: Tasks,
  source: AdSource,
  options: OutputOptions<string>,
  { task, format, writer, workOf, answers }: FileJob<Name>,
): Promise<{ rows: number; counts: Float64Array }> {
  const threads = threadsFor(source, format, options.threads);
  const counts = new Float64Array(answers);
  let read = 0;
  let rows = 0;
  const numbered = (batch: AdBatch): Parameters<Tasks[Name]>[0] => {
    const firstRow = read + 1;
    read += batch.texts.ends.length;
    return workOf(batch, firstRow);
  };

  await withResultOutput(options.out, format, [source, tasks.model.path], async (output) => {
    const encoder = await encoderFor(tasks.model, options);
    const results = runOnBatches(tasks, task, readAdBatches(source, options), numbered, encoder ?? threads);
    for await (const [batch, formatted] of results) {
      if (rows === 0) await output.write(writer.head(batch));
      await output.write(formatted.data);
      writer.recycle(formatted.data);
      tally(counts, formatted);
      rows += formatted.answers.length;
      options.onProgress?.(rows);
    }
    if (rows === 0) await output.write(writer.head());
    await output.write(writer.tail);
  });
  return { rows, counts };
}

/** The calling thread reads and writes Parquet and xlsx more slowly than one worker classifies. More only take memory. */
export function threadsFor(source: AdSource, format: string, asked?: number): number {
  const threads = resolveThreads(asked);
  const isBinary = isBinaryFormat(format) || isBinaryFormat(formatOfPath(source));
  return asked === undefined && isBinary ? Math.min(threads, 2) : threads;
}

function tally(counts: Float64Array, { answers }: Formatted): void {
  for (let ad = 0; ad < answers.length; ad++) if (answers[ad] >= 0) counts[answers[ad]]++;
}
