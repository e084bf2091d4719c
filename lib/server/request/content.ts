// A body is unpacked or refused, so that a multipart envelope, or bytes with a `Content-Encoding`, are not read as ads.

import type { IncomingHttpHeaders } from "node:http";
import { brotliDecompressSync, gunzipSync, inflateSync } from "node:zlib";
import { HttpError, TOO_LARGE } from "../errors.js";
import { MAX_BODY_MIB, MIB } from "../limits.js";

/** A body as it arrived, with its `Content-Encoding` if it is compressed. */
export type RawBody = { readonly bytes: Uint8Array; readonly coding?: string };

const DECOMPRESSORS: Record<string, typeof gunzipSync> = {
  gzip: gunzipSync,
  "x-gzip": gunzipSync,
  deflate: inflateSync,
  br: brotliDecompressSync,
};
/** A boundary, which has at most 70 characters, and the header of a part. */
const MULTIPART_START = /^\s*--.{1,70}\r?\ncontent-[a-z-]+:/i;
const GZIP_START = "\x1f\x8b";

const unsupported = (message: string) => new HttpError(415, "UNSUPPORTED_MEDIA_TYPE", message);
const MULTIPART = unsupported(
  "multipart bodies are not read; send the file or the JSON as the whole body, as curl --data-binary does",
);
const UNKNOWN_CODING = unsupported("a compressed body must have one Content-Encoding: gzip, deflate or br");

export function codingOf(headers: IncomingHttpHeaders): string | undefined {
  const coding = headers["content-encoding"]?.toLowerCase();
  return coding && coding !== "identity" ? coding : undefined;
}

/** Throws if the headers announce a body that cannot be read. */
export function checkContentHeaders(headers: IncomingHttpHeaders): void {
  const { "content-type": type, "transfer-encoding": transfer } = headers;
  if (type && /^multipart\//i.test(type)) throw MULTIPART;
  const coding = codingOf(headers);
  if (coding && !Object.hasOwn(DECOMPRESSORS, coding)) throw UNKNOWN_CODING;
  // Node undoes the chunks of "gzip, chunked", and leaves the rest.
  if (transfer && transfer.toLowerCase() !== "chunked") throw UNKNOWN_CODING;
}

/** Throws if a body that should be JSON is gzipped or multipart, though its headers did not say so. */
export function checkNotPacked(bytes: Uint8Array): void {
  if (startOf(bytes).startsWith(GZIP_START)) throw UNKNOWN_CODING;
  checkNotMultipart(bytes);
}

/** The content of a body, held to the limit of one that is not compressed. */
export function unpack({ bytes, coding }: RawBody): Uint8Array {
  const content = coding ? decompress(bytes, coding) : bytes;
  checkNotMultipart(content);
  return content;
}

function decompress(bytes: Uint8Array, coding: string): Uint8Array {
  try {
    return DECOMPRESSORS[coding](bytes, { maxOutputLength: MAX_BODY_MIB * MIB });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ERR_BUFFER_TOO_LARGE") throw TOO_LARGE;
    throw new HttpError(400, "BAD_INPUT", `the body is not valid ${coding}: ${message}`);
  }
}

function checkNotMultipart(bytes: Uint8Array): void {
  if (MULTIPART_START.test(startOf(bytes))) throw MULTIPART;
}

function startOf(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 128));
}
