import { buffer } from "node:stream/consumers";
import readXlsxFile from "read-excel-file/universal";
import { AdtopicError } from "../../errors.js";
import { type Input, quote } from "../bytes/input.js";
import { MAX_ROW_BYTES, rowTooLong } from "../bytes/limits.js";
import type { KnowsColumn, RowBlock } from "./cells.js";
import { applyHeader, findHeader, type Grid, HEADER_SEARCH_ROWS } from "./header.js";

const BLOCK_ROWS = 2000;

/** Reads the first sheet that has a known column. */
export async function* readWorkbook(input: Input, knows: KnowsColumn): AsyncGenerator<RowBlock> {
  const sheets = (await readSheets(input)).map(({ sheet, data }) => ({
    name: sheet,
    data,
    header: findHeader(data.slice(0, HEADER_SEARCH_ROWS).map(toCells), knows),
  }));
  // A cover sheet may hold one word that we know.
  const chosen =
    sheets.find(({ header }) => header.known > 1) ??
    sheets.find(({ header }) => header.known > 0) ??
    sheets[0];
  if (!chosen) return;
  const others = sheets.filter((sheet) => sheet !== chosen).map(({ name }) => quote(name));
  if (others.length > 0)
    input.notice(`reading the sheet ${quote(chosen.name)}, and not ${others.join(", ")}`);
  yield* applyHeader(input, toGrids(input, chosen.data), chosen.header.index);
}

async function readSheets(input: Input): Promise<{ sheet: string; data: unknown[][] }[]> {
  try {
    // Numbers stay as they are written, so that a long id keeps its digits.
    const sheets = await readXlsxFile(await buffer(input.chunks), { trim: false, parseNumber: plainNumber });
    return sheets.filter(({ data }) => data.length > 0);
  } catch (cause) {
    const reason = (cause as Error).message.split("\n")[0];
    throw new AdtopicError("BAD_INPUT", `${input.name} is a damaged workbook: ${reason}`, { cause });
  }
}

/** Some writers store 700000000001 as `7.00000000001E11`, or 7 as `7.0`. */
function plainNumber(text: string): string {
  return /^-?\d+$/.test(text) ? text : String(Number(text));
}

function* toGrids(input: Input, data: unknown[][]): Generator<Grid> {
  for (let start = 0; start < data.length; start += BLOCK_ROWS) {
    const rows = data.slice(start, start + BLOCK_ROWS).map(toCells);
    // Cells can share one stored string, so a small file can have huge rows.
    const long = rows.findIndex((row) => row.reduce((size, cell) => size + cell.length, 0) > MAX_ROW_BYTES);
    if (long >= 0) throw rowTooLong(`${input.name}, line ${start + long + 1}`);
    yield { rows, lines: rows.map((_, index) => start + index + 1) };
  }
}

function toCells(row: unknown[]): string[] {
  return row.map((value) =>
    value instanceof Date ? (value.toJSON()?.replace("T00:00:00.000Z", "") ?? "") : String(value ?? ""),
  );
}
