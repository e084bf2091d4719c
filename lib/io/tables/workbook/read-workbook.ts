import { posix } from "node:path";
import { toUtf8 } from "../../bytes/encoding.js";
import { type Input, inputError, lineError, quote } from "../../bytes/input.js";
import { collect } from "../../bytes/iterators.js";
import {
  limitError,
  MAX_ROW_BYTES,
  MAX_SHARED_STRINGS,
  MAX_SHEET_CELLS,
  rowTooLong,
} from "../../bytes/limits.js";
import { applyHeader, checkGuess } from "../apply-header.js";
import type { ColumnTest } from "../columns.js";
import { findHeader } from "../header.js";
import { type RawRows, type RowBlock, resize } from "../row-block.js";
import { chooseTables } from "../several/choose-tables.js";
import { attributeOf, childElements, readXml, type XmlElement } from "../xml.js";
import { type CellContext, cellText, findDateStyles, richText } from "./cells.js";
import { SharedStrings } from "./shared-strings.js";

/** The header is looked for in at least this many rows at a sheet's top. */
const SAMPLE_ROWS = 1000;

/** Streams the sheets that `chooseTables` picks. */
export async function* readWorkbook(input: Input, isKnown: ColumnTest): AsyncGenerator<RowBlock> {
  const sharedStrings = new SharedStrings();
  try {
    const { sheets, context } = await openWorkbook(input, sharedStrings);
    const candidates = [];
    for (const sheet of sheets) {
      const { rows, lines } = await firstRows(readSheet(input, sheet.path, context));
      if (rows.length === 0) continue;
      const width = Math.max(...rows.map((row) => row.length));
      for (const row of rows) resize(row, width);
      const guess = findHeader(rows, isKnown);
      const { index } = guess;
      candidates.push({
        ...sheet,
        guess,
        lines,
        header: rows[index],
        headerLine: lines[index],
        rows: rows.length - index - 1,
        hasTitle: index > 0,
      });
    }
    const chosen = chooseTables(input, candidates, isKnown, { noun: "sheet" });
    let width = 0;
    for (const { path, header } of chosen)
      width = Math.max(width, await widthOf(input, path, context, header.length));
    for (const { guess, lines } of chosen) checkGuess(input, guess, (index) => lines[index]);
    for (const { path, headerLine, guess } of chosen)
      yield* applyHeader(input, readSheet(input, path, context, { headerLine, width }), guess.titles);
  } finally {
    sharedStrings.close();
  }
}

/** That of the widest row. An extra pass finds it, unless `<dimension>` agrees with the sampled rows. */
async function widthOf(input: Input, path: string, context: CellContext, sampled: number): Promise<number> {
  let width = sampled;
  if (width === (await declaredWidth(input, path))) return width;
  for await (const { rows } of readSheet(input, path, context))
    for (const { length } of rows) width = Math.max(width, length);
  return width;
}

/** From `<dimension ref="A1:F900"/>`, which is optional, and may count empty cells. */
async function declaredWidth(input: Input, path: string): Promise<number> {
  for await (const [first] of readPart(input, path, "dimension", "row"))
    if (first) return columnOf(first.attributes.ref?.split(":")[1]);
  return 0;
}

/** An address such as "AB7" has its column in base 26, from 1. No address gives 0. */
function columnOf(address = ""): number {
  const [letters] = /^[A-Z]{0,3}/.exec(address) as RegExpExecArray;
  return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
}

async function openWorkbook(input: Input, sharedStrings: SharedStrings) {
  const read = async (path: string | undefined, name: string) =>
    (await collect(readPart(input, path, name))).flat();
  const parts = (await read("xl/_rels/workbook.xml.rels", "relationship")).map(({ attributes }) => ({
    id: attributes.Id,
    type: posix.basename(attributes.Type ?? ""),
    path: posix.resolve("/xl", attributes.Target ?? "").slice(1),
  }));
  const optionalPart = (wanted: string) =>
    parts.find(({ type, path }) => type === wanted && input.files?.has(path))?.path;
  const sheets = (await read("xl/workbook.xml", "sheet")).flatMap((sheet) => {
    const part = parts.find(({ id }) => id === attributeOf(sheet, "id"));
    const isHidden = /hidden/i.test(attributeOf(sheet, "state"));
    return part?.type === "worksheet" ? { name: attributeOf(sheet, "name"), path: part.path, isHidden } : [];
  });
  const [properties] = await read("xl/workbook.xml", "workbookpr");
  const styles = (await read(optionalPart("styles"), "cellxfs")).flatMap(childElements);
  let strings = 0;
  for await (const items of readPart(input, optionalPart("sharedStrings"), "si")) {
    for (const item of items) sharedStrings.add(richText(item));
    strings += items.length;
    if (strings > MAX_SHARED_STRINGS)
      throw limitError(`${input.name} has more than ${MAX_SHARED_STRINGS} shared strings; save it as CSV`);
  }
  const context: CellContext = {
    sharedStrings,
    isDateStyle: findDateStyles(await read(optionalPart("styles"), "numfmt"), styles),
    unixEpoch: /^(1|true)$/.test(properties?.attributes.date1904 ?? "") ? 24_107 : 25_569,
  };
  return { sheets, context };
}

/** Streams the elements with these names from a file in the workbook's archive. */
async function* readPart(input: Input, path: string | undefined, ...elements: string[]) {
  if (path === undefined) return;
  const open = input.files?.get(path);
  if (!open) throw inputError(input, `is a damaged workbook: it has no ${quote(path)}`);
  const name = `${input.name}/${path}`;
  yield* readXml({ name, chunks: toUtf8(open(), { name, notice: input.notice }) }, elements);
}

/** Streams the rows that hold anything. With `table`, those from its header on, at its width. */
async function* readSheet(
  input: Input,
  path: string,
  context: CellContext,
  table?: { headerLine: number; width: number },
): AsyncGenerator<RawRows> {
  let line = 0;
  for await (const elements of readPart(input, path, "row")) {
    const block: RawRows = { rows: [], lines: [] };
    for (const element of elements) {
      line = Number(element.attributes.r) || line + 1;
      const row = readRow(input, line, element, context);
      if (row.length === 0 || (table && line < table.headerLine)) continue;
      if (line * (table?.width ?? row.length) > MAX_SHEET_CELLS)
        throw limitError(`${input.name} has a sheet of more than ${MAX_SHEET_CELLS} cells; save it as CSV`);
      if (table && row.length > table.width)
        throw lineError(input, line, "the workbook is damaged: a cell lies outside its sheet");
      block.rows.push(table ? resize(row, table.width) : row);
      block.lines.push(line);
    }
    yield block;
  }
}

/** A row's cells, up to the last that is not empty. */
function readRow(input: Input, line: number, element: XmlElement, context: CellContext): string[] {
  const row: string[] = [];
  let column = 0;
  let size = 0;
  for (const cell of childElements(element)) {
    // A cell without an address follows the cell before.
    column = columnOf(cell.attributes.r) || column + 1;
    const text = cellText(cell, context);
    if (text === undefined) throw lineError(input, line, "the workbook is damaged: a cell's text is missing");
    if (text !== "") resize(row, Math.max(row.length, column))[column - 1] = text;
    // Cells can share one stored string, so a small file can have huge rows.
    size += text.length;
    if (size > MAX_ROW_BYTES) throw rowTooLong(input, line);
  }
  return row;
}

async function firstRows(blocks: AsyncIterable<RawRows>): Promise<RawRows> {
  const first: RawRows = { rows: [], lines: [] };
  for await (const { rows, lines } of blocks) {
    first.lines.push(...lines);
    if (first.rows.push(...rows) >= SAMPLE_ROWS) break;
  }
  return first;
}
