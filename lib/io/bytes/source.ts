import { createReadStream, fstatSync } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { asBuffer } from "../../arrays.js";
import { AdtopicError, fileError } from "../../errors.js";
import { peek } from "./iterators.js";
import { EXPANSION_ALLOWANCE, limitError, MAX_EXPANSION } from "./limits.js";

/** A path, `-` for standard input, or any stream of bytes. The name's extension hints at the format. */
export type Source = string | { name: string; stream: AsyncIterable<Uint8Array> };

const CHUNK_BYTES = 256 * 1024;

export function isSource(item: unknown): item is Source {
  return typeof item === "string" || "stream" in Object(item);
}

export function sourceName(source: Source): string {
  if (typeof source !== "string") return source.name;
  return source === "-" ? "standard input" : source;
}

/** The bytes of a source, unpacked if they are gzipped. */
export async function* readBytes(source: Source): AsyncGenerator<Buffer> {
  const [head, chunks] = await peek(readRaw(source), (bytes) => bytes.length > 1 || bytes[0] !== 0x1f);
  yield* head[0] === 0x1f && head[1] === 0x8b ? gunzip(chunks, sourceName(source)) : chunks;
}

async function* readRaw(source: Source): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of typeof source === "string" ? openPath(source) : source.stream) {
      if (chunk.length > 0) yield asBuffer(chunk);
    }
  } catch (error) {
    throw fileError("read", sourceName(source), error);
  }
}

function openPath(path: string): AsyncIterable<Uint8Array> {
  if (path !== "-") return createReadStream(path, { highWaterMark: CHUNK_BYTES });
  if (!fstatSync(0).isFile()) return process.stdin;
  return createReadStream("", { fd: 0, autoClose: false, highWaterMark: CHUNK_BYTES });
}

async function* gunzip(packed: AsyncIterable<Buffer>, name: string): AsyncGenerator<Buffer> {
  const { createGunzip } = await import("node:zlib");
  const unpacked = createGunzip({ chunkSize: CHUNK_BYTES });
  // A failure of either stream surfaces in the loop below.
  pipeline(Readable.from(packed, { objectMode: false }), unpacked, () => {});
  let size = 0;
  try {
    for await (const chunk of unpacked) {
      size += chunk.length;
      if (size > EXPANSION_ALLOWANCE && size > unpacked.bytesWritten * MAX_EXPANSION) {
        const advice = "if that is expected, unpack it first";
        throw limitError(`${name} unpacks to more than ${MAX_EXPANSION} times its size; ${advice}`);
      }
      yield chunk;
    }
  } catch (cause) {
    throw damagedError(name, "gzip file", cause);
  }
}

/** Names the file in the error of a library that unpacks it. Our own errors pass through. */
export function damagedError(name: string, kind: string, cause: unknown): AdtopicError {
  if (cause instanceof AdtopicError) return cause;
  const message = `${name} is a damaged ${kind}: ${(cause as Error).message.replace(/\p{Cc}+/gu, " ")}`;
  return new AdtopicError("BAD_INPUT", message, { cause });
}
