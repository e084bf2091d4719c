import { Readable } from "node:stream";
import { crc32 } from "node:zlib";
import {
  type Entry,
  fromRandomAccessReaderPromise,
  getFileNameLowLevel,
  RandomAccessReader,
  type ZipFile,
} from "yauzl";
import { EXPANSION_ALLOWANCE, limitError, MAX_EXPANSION, MAX_ZIP_BYTES, mebibytes } from "./limits.js";
import type { RandomAccess } from "./random-access.js";
import { damagedError } from "./source.js";

/** Folders, hidden files, and what macOS adds. */
const IGNORED_PATH = /^__MACOSX\/|(^|\/)\.(?!\.?\/)|\/$/;
const READ_BYTES = 64 * 1024;
/** The end record is looked for in this many bytes at the end. */
const TAIL_BYTES = 2 ** 20;

/** Each file of an archive by its path, as a function that streams its content. */
export type ZipFiles = ReadonlyMap<string, () => AsyncIterable<Buffer>>;

class Reader extends RandomAccessReader {
  constructor(private readonly archive: RandomAccess) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    const { archive } = this;
    async function* chunks(): AsyncGenerator<Buffer> {
      for (let at = start; at < end; at += READ_BYTES) yield archive.read(at, Math.min(at + READ_BYTES, end));
    }
    return Readable.from(chunks(), { objectMode: false });
  }
}

export async function openZip(name: string, archive: RandomAccess): Promise<ZipFiles> {
  const files = new Map<string, () => AsyncIterable<Buffer>>();
  let size = 0;
  try {
    // With `decodeStrings`, yauzl refuses absolute paths, which matter only to those who extract files.
    const options = { decodeStrings: false, autoClose: false };
    const zip = await fromRandomAccessReaderPromise(new Reader(archive), await trueSize(archive), options);
    for await (const entry of zip.eachEntry()) {
      const { generalPurposeBitFlag, fileNameRaw, extraFields } = entry;
      const path = getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
      if (files.has(path)) throw new Error(`it has two files named ${JSON.stringify(path)}`);
      if (!IGNORED_PATH.test(path)) files.set(path, () => readEntry(name, zip, entry));
      // The stated size is safe to count: yauzl fails on an entry that outgrows it.
      size += entry.uncompressedSize;
    }
  } catch (cause) {
    throw damagedError(name, "zip or xlsx file", cause);
  }
  const tooLarge = (limit: string) =>
    limitError(`${name} unpacks to more than ${limit}; unpack it, or save it as CSV`);
  if (size > MAX_ZIP_BYTES) throw tooLarge(mebibytes(MAX_ZIP_BYTES));
  if (size > EXPANSION_ALLOWANCE && size > archive.size * MAX_EXPANSION)
    throw tooLarge(`${MAX_EXPANSION} times its size`);
  return files;
}

/** Download scripts often append a line feed or HTML after the 22-byte end record and its comment. */
async function trueSize(archive: RandomAccess): Promise<number> {
  const start = Math.max(0, archive.size - TAIL_BYTES);
  const tail = await archive.read(start, archive.size);
  const end = tail.lastIndexOf("PK\x05\x06", -22);
  return end < 0 ? archive.size : Math.min(archive.size, start + end + 22 + tail.readUInt16LE(end + 20));
}

async function* readEntry(name: string, zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  let checksum = 0;
  try {
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error("wrong checksum");
  } catch (cause) {
    throw damagedError(name, "zip or xlsx file", cause);
  }
}
