import { open, stat } from "node:fs/promises";
import { fileError } from "../../errors.js";
import { limitError, MAX_HELD_BYTES, mebibytes } from "./limits.js";

/** Bytes that can be read in any order. Zip and Parquet need that, as they list their contents at their end. */
export interface RandomAccess {
  readonly size: number;
  /** A copy, in an `ArrayBuffer` of its own. A range that is not inside the bytes is a `RangeError`. */
  read(start: number, end: number): Promise<Buffer<ArrayBuffer>>;
  close(): Promise<void>;
}

/** Reads a regular file in place if it begins with `start`, as it does not when gzipped. */
export async function openInPlace(path: string, start: Buffer): Promise<RandomAccess | undefined> {
  const fail = (error: unknown): never => {
    throw fileError("read", path, error);
  };
  const stats = await stat(path).catch(fail);
  if (!stats.isFile() || stats.size < start.length) return undefined;
  const file = await open(path).catch(fail);
  const access: RandomAccess = {
    size: stats.size,
    async read(from, to) {
      const bytes = allocate(from, to, stats.size);
      const { bytesRead } = await file.read(bytes, 0, bytes.length, from).catch(fail);
      return bytesRead === bytes.length ? bytes : fail(new Error("it was cut short while being read"));
    },
    close: () => file.close(),
  };
  if ((await access.read(0, start.length)).equals(start)) return access;
  await file.close();
  return undefined;
}

/** For what cannot seek: a pipe, a stream, or a file inside another. */
export async function holdInMemory(name: string, chunks: AsyncIterable<Buffer>): Promise<RandomAccess> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    parts.push(chunk);
    size += chunk.length;
    if (size > MAX_HELD_BYTES) {
      const problem = `must be held in memory, and is over ${mebibytes(MAX_HELD_BYTES)}`;
      throw limitError(`${name} ${problem}; give the path of the file itself, not piped or packed`);
    }
  }
  const whole = Buffer.concat(parts.splice(0));
  return {
    size,
    async read(from, to) {
      const bytes = allocate(from, to, size);
      whole.copy(bytes, 0, from, to);
      return bytes;
    },
    async close() {},
  };
}

function allocate(from: number, to: number, size: number): Buffer<ArrayBuffer> {
  if (!(from >= 0 && from <= to && to <= size)) throw new RangeError("it refers to bytes outside itself");
  // Node aborts on a longer read.
  if (to - from >= 2 ** 31) throw new RangeError("it has a part of 2 GiB or more");
  return Buffer.allocUnsafeSlow(to - from);
}
