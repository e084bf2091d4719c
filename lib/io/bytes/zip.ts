import { crc32 } from "node:zlib";
import { type Entry, fromBufferPromise, getFileNameLowLevel, type ZipFile } from "yauzl";
import { collect } from "./iterators.js";
import { limitError, MAX_ZIP_BYTES, mebibytes } from "./limits.js";
import { damagedError } from "./source.js";

/** Folders, hidden files, and what macOS adds. */
const IGNORED_PATH = /^__MACOSX\/|(^|\/)\.|\/$/;

/** Each file of an archive by its path, as a function that streams its content. */
export type ZipFiles = ReadonlyMap<string, () => AsyncIterable<Buffer>>;

/** Holds the packed archive in memory, because its directory is at its end and a pipe cannot seek. */
export async function openZip(name: string, chunks: AsyncIterable<Buffer>): Promise<ZipFiles> {
  const files = new Map<string, () => AsyncIterable<Buffer>>();
  let size = 0;
  try {
    const archive = Buffer.concat(await collect(chunks));
    // With `decodeStrings`, yauzl refuses absolute paths, which matter only to those who extract files.
    const zip = await fromBufferPromise(withoutTrailingBytes(archive), { decodeStrings: false });
    for await (const entry of zip.eachEntry()) {
      const { generalPurposeBitFlag, fileNameRaw, extraFields } = entry;
      const path = getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
      if (!IGNORED_PATH.test(path)) files.set(path, () => readEntry(name, zip, entry));
      // The stated size is safe to count: yauzl fails on an entry that outgrows it.
      size += entry.uncompressedSize;
    }
  } catch (cause) {
    throw damagedError(name, "zip or xlsx file", cause);
  }
  if (size <= MAX_ZIP_BYTES) return files;
  throw limitError(`${name} unpacks to more than ${mebibytes(MAX_ZIP_BYTES)}; unpack it, or save it as CSV`);
}

/** Download scripts often append a line feed or HTML after the 22-byte end record and its comment. */
function withoutTrailingBytes(archive: Buffer): Buffer {
  const end = archive.lastIndexOf("PK\x05\x06", -22);
  return end < 0 ? archive : archive.subarray(0, end + 22 + archive.readUInt16LE(end + 20));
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
