import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { type Entry, Parse } from "unzipper-esm";
import { AdtopicError } from "../errors.js";
import { MAX_SHEET_CELLS, MAX_ZIP_BYTES, mebibytes } from "./limits.js";

/** A workbook as it came, or the one file of any other zip archive. */
export interface ZipContent {
  readonly workbook: boolean;
  readonly path: string;
  readonly content: AsyncIterable<Buffer>;
}

/** Unpacks the archive once to measure it, since its stated sizes prove nothing. */
export async function openZip(name: string, chunks: AsyncIterable<Buffer>): Promise<ZipContent> {
  const tooLarge = (what: string) =>
    new AdtopicError("LIMIT_EXCEEDED", `${name} ${what}; unpack it, or save it as CSV`);
  const archive = await buffer(chunks);
  const files = new Map<string, Buffer[]>();
  let size = 0;
  try {
    for await (const entry of Readable.from([archive]).pipe(
      Parse({ forceStream: true }),
    ) as AsyncIterable<Entry>) {
      const parts: Buffer[] = [];
      const isSheet = /^xl\/worksheets\/[^/]+$/.test(entry.path);
      const sheet = new SheetExtent();
      for await (const part of entry) {
        size += part.length;
        if (size > MAX_ZIP_BYTES) throw tooLarge(`unpacks to more than ${mebibytes(MAX_ZIP_BYTES)}`);
        if (!isSheet) parts.push(part);
        else if (sheet.add(part) > MAX_SHEET_CELLS)
          throw tooLarge(`has a sheet of more than ${MAX_SHEET_CELLS} cells`);
      }
      if (!/^__MACOSX\/|(^|\/)\.|\/$/.test(entry.path)) files.set(entry.path, parts);
    }
  } catch (cause) {
    if (cause instanceof AdtopicError) throw cause;
    throw new AdtopicError("BAD_INPUT", `${name} is a damaged zip or xlsx file`, { cause });
  }

  if (files.has("xl/workbook.xml")) return { workbook: true, path: "", content: Readable.from([archive]) };
  const [[path, parts] = ["", []]] = files;
  if (
    files.size !== 1 ||
    /\.(zip|xlsx)$/i.test(path) ||
    parts[0]?.toString("latin1", 0, 4) === "PK\x03\x04"
  ) {
    throw new AdtopicError(
      "BAD_INPUT",
      `${name} is neither an xlsx workbook nor one zipped text file; unpack it first`,
    );
  }
  return { workbook: false, path, content: Readable.from(parts.length > 0 ? [Buffer.concat(parts)] : []) };
}

/** The reader pads a sheet to a rectangle, so one far-off cell in a tiny file could fill the memory. */
class SheetExtent {
  private rows = 0;
  private columns = 1;
  private tail = "";

  /** Takes the next bytes of the sheet's XML, and returns the cells of the rectangle so far. */
  add(bytes: Buffer): number {
    const xml = this.tail + bytes.toString("latin1");
    for (const [, letters, row, closing] of xml.matchAll(/\sr=["']([A-Z]*)(\d+)["'][^<>/]{0,200}(\/?)>/g)) {
      if (closing && letters) continue;
      this.rows = Math.max(this.rows, Number(row));
      let column = 0;
      for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
      this.columns = Math.max(this.columns, column);
    }
    this.tail = xml.slice(-256);
    return this.rows * this.columns;
  }
}
