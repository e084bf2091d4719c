import type { Writable } from "node:stream";
import { isatty } from "node:tty";
import { AdtopicError } from "../../errors.js";
import { type Encoder, writeThrough } from "./encoders/encoder.js";
import { isGzipPath } from "./endings.js";
import { type Output, withOutput } from "./output.js";
import { isBinaryFormat, type Printable } from "./table.js";

/** Takes a `TablePart` if its format is binary, and text or bytes otherwise. */
export type ResultOutput = Output<Printable>;

/** Like `withOutput`, for results in `format`. A path that ends in `.gz` is gzipped. */
export async function withResultOutput(
  target: string | Writable | undefined,
  format: string | undefined,
  inputs: readonly unknown[],
  write: (output: ResultOutput) => Promise<unknown>,
): Promise<void> {
  if (isBinaryFormat(format) && (target ?? "-") === "-" && isatty(1))
    throw new AdtopicError("INVALID_OPTION", `${format} is not for a terminal; name a file with --out`);
  const encode = async (output: Output): Promise<unknown> => {
    if (!isBinaryFormat(format)) return write(output as ResultOutput);
    const encoder =
      format === "xlsx"
        ? (await import("./encoders/xlsx.js")).xlsxEncoder(output)
        : (await import("./encoders/parquet.js")).parquetEncoder(output);
    return finishing(encoder as Encoder<Printable>, write);
  };
  await withOutput(target, inputs, async (output) => {
    if (!isGzipPath(target)) return encode(output);
    const gzip = (await import("node:zlib")).createGzip({ chunkSize: 256 * 1024 });
    return finishing(writeThrough(gzip, gzip, output), encode);
  });
}

/** After a failure the end is not written, so that what has gone to a pipe cannot pass for a whole file. */
async function finishing<Data>(
  encoder: Encoder<Data>,
  write: (output: Output<Data>) => Promise<unknown>,
): Promise<void> {
  try {
    await write(encoder);
    await encoder.end();
  } finally {
    encoder.destroy?.();
  }
}
