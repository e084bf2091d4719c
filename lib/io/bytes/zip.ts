import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { type UnzipFileFilter, unzipSync } from "fflate";
import { asBuffer } from "../../arrays.js";
import { AdtopicError } from "../../errors.js";
import { MAX_SHEET_CELLS, MAX_ZIP_BYTES, mebibytes } from "./limits.js";

const CHUNK_BYTES = 256 * 1024;
/** Folders, and what macOS adds. */
const NO_CONTENT = /^__MACOSX\/|(^|\/)\.|\/$/;

/** A workbook as it came, or the one file of any other zip archive. */
export interface ZipContent {
  readonly isWorkbook: boolean;
  readonly path: string;
  readonly content: AsyncIterable<Buffer>;
}

export async function openZip(name: string, chunks: AsyncIterable<Buffer>): Promise<ZipContent> {
  const archive = await buffer(chunks);
  const paths: string[] = [];
  let size = 0;
  // fflate unpacks no more than an entry's stated size, so that can be trusted.
  unzip(name, archive, ({ name: path, size: packedSize, originalSize }) => {
    size += Math.max(packedSize, originalSize);
    if (size > MAX_ZIP_BYTES) throw tooLarge(name, `unpacks to more than ${mebibytes(MAX_ZIP_BYTES)}`);
    if (!NO_CONTENT.test(path)) paths.push(path);
    return false;
  });

  if (paths.includes("xl/workbook.xml")) {
    for (const sheet of unzip(name, archive, ({ name: path }) => /\.(xml|rels)$/.test(path))) {
      if (cellsSpanned(sheet) > MAX_SHEET_CELLS)
        throw tooLarge(name, `has a sheet of more than ${MAX_SHEET_CELLS} cells`);
    }
    return { isWorkbook: true, path: "", content: Readable.from([archive]) };
  }
  const [bytes] = paths.length === 1 ? unzip(name, archive, ({ name: path }) => path === paths[0]) : [];
  if (!bytes || bytes.toString("latin1", 0, 4) === "PK\x03\x04") {
    throw new AdtopicError(
      "BAD_INPUT",
      `${name} is neither an xlsx workbook nor one zipped text file; unpack it first`,
    );
  }
  return { isWorkbook: false, path: paths[0], content: Readable.from(inChunks(bytes)) };
}

function unzip(name: string, archive: Buffer, filter: UnzipFileFilter): Buffer[] {
  try {
    const files = Object.values(unzipSync(archive, { filter }));
    if (!files.every((bytes) => hasChecksumOf(archive, bytes))) throw new Error("wrong checksum");
    return files.map(asBuffer);
  } catch (cause) {
    if (cause instanceof AdtopicError) throw cause;
    throw new AdtopicError("BAD_INPUT", `${name} is a damaged zip or xlsx file`, { cause });
  }
}

/** fflate neither checks nor reports checksums, but the directory at the archive's end must hold this one. */
function hasChecksumOf(archive: Buffer, content: Uint8Array): boolean {
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32LE(crc32(content));
  return archive.lastIndexOf(checksum) >= 0;
}

function tooLarge(name: string, problem: string): AdtopicError {
  return new AdtopicError("LIMIT_EXCEEDED", `${name} ${problem}; unpack it, or save it as CSV`);
}

function* inChunks(bytes: Buffer, overlap = 0): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES)
    yield bytes.subarray(start, start + CHUNK_BYTES + overlap);
}

/** The workbook reader pads a sheet to a rectangle, so one far-off cell in a tiny file could fill the memory. */
function cellsSpanned(xml: Buffer): number {
  let rows = 0;
  let columns = 1;
  for (const chunk of inChunks(xml, 256)) {
    for (const [, letters, row, isEmpty] of chunk
      .toString("latin1")
      .matchAll(/\sr=["']([A-Z]*)(\d+)["'][^<>/]{0,200}(\/?)>/g)) {
      if (isEmpty && letters) continue;
      let column = 0;
      for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
      rows = Math.max(rows, Number(row));
      columns = Math.max(columns, column);
    }
  }
  return rows * columns;
}
