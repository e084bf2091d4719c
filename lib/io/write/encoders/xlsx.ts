import { PassThrough, type Readable } from "node:stream";
import { ZipFile } from "yazl";
import { limitError } from "../../bytes/limits.js";
import type { Output } from "../output.js";
import type { Cell, TablePart } from "../table.js";
import { type Encoder, writeThrough } from "./encoder.js";

/** Excel's limits. It cuts what is past them, or refuses the file. */
const MAX_ROWS = 1_048_576;
const MAX_CELL_LENGTH = 32_767;
const ADVICE = "write .csv or .parquet instead";

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const CONTENT_TYPE = "application/vnd.openxmlformats";
const SHEET = "worksheets/sheet1.xml";

const link = (type: string, target: string) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" Type="${RELATIONSHIPS}/${type}" Target="${target}"/></Relationships>`;
const override = (path: string, type: string) =>
  `<Override PartName="/xl/${path}" ContentType="${CONTENT_TYPE}-officedocument.spreadsheetml.${type}+xml"/>`;

/** The files that a workbook needs beside its sheet, by ECMA-376 part 1, 12.2. */
const PARTS = {
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="${CONTENT_TYPE}-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${override("workbook.xml", "sheet.main")}${override(SHEET, "worksheet")}</Types>`,
  "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
  "xl/workbook.xml": `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONSHIPS}"><sheets><sheet name="Results" sheetId="1" r:id="rId1"/></sheets></workbook>`,
  "xl/_rels/workbook.xml.rels": link("worksheet", SHEET),
};
/** A fixed date, so that the same results give the same bytes. */
const ENTRY_OPTIONS = { mtime: new Date(1980, 0, 1), forceDosTimestamp: true };

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;" };
/** Markup, the characters that XML forbids or changes, and an underscore that would start an escape. */
const SPECIAL = /[&<>]|[^\t\n -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]|_(?=x[\dA-Fa-f]{4})/gu;

/** A workbook of one sheet. Its strings are inline, so that none is held, and none can be a formula. */
export function xlsxEncoder(output: Output): Encoder<TablePart> {
  const zip = new ZipFile();
  const xml = new PassThrough();
  for (const [path, content] of Object.entries(PARTS))
    zip.addBuffer(Buffer.from(DECLARATION + content), path, ENTRY_OPTIONS);
  zip.addReadStream(xml, `xl/${SHEET}`, ENTRY_OPTIONS);
  zip.end();
  xml.write(`${DECLARATION}<worksheet xmlns="${MAIN}"><sheetData>`);
  const sheet = writeThrough(xml, zip.outputStream as Readable, output);
  let letters: string[] | undefined;
  let line = 0;

  function rowXml(row: readonly Cell[]): string {
    if (++line > MAX_ROWS)
      throw limitError(`a workbook's sheet holds at most ${MAX_ROWS - 1} rows below its header; ${ADVICE}`);
    letters ??= row.map((_, column) => columnLetters(column));
    let text = `<row r="${line}">`;
    for (let column = 0; column < row.length; column++) text += cellXml(row[column], letters[column] + line);
    return `${text}</row>`;
  }

  return {
    write({ columns = [], rows }) {
      const header = line === 0 ? rowXml(columns.map(({ name }) => name)) : "";
      return sheet.write(header + rows.map(rowXml).join(""));
    },
    async end() {
      await sheet.write("</sheetData></worksheet>");
      await sheet.end();
    },
    destroy: sheet.destroy,
  };
}

function cellXml(cell: Cell, address: string): string {
  if (cell === null) return "";
  if (typeof cell === "number") return `<c r="${address}"><v>${cell}</v></c>`;
  if (cell.length > MAX_CELL_LENGTH) {
    const problem = `a workbook's cell holds at most ${MAX_CELL_LENGTH} characters`;
    throw limitError(`${problem}, and ${address} would have ${cell.length}; ${ADVICE}`);
  }
  const space = /^\s|\s$|\n/.test(cell) ? ' xml:space="preserve"' : "";
  return `<c r="${address}" t="inlineStr"><is><t${space}>${cell.replace(SPECIAL, escapeCharacter)}</t></is></c>`;
}

/** What XML cannot hold is written as Excel does: `_x0007_`. */
function escapeCharacter(character: string): string {
  return ENTITIES[character] ?? `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
}

/** A, B, …, Z, AA, for the columns from 0. */
function columnLetters(column: number): string {
  const last = String.fromCharCode(65 + (column % 26));
  return column < 26 ? last : columnLetters(Math.floor(column / 26) - 1) + last;
}
