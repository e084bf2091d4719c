import { AdtopicError } from "../../errors.js";
import { type Input, lineError } from "../bytes/input.js";
import { MAX_COLUMNS } from "../bytes/limits.js";
import { columnKey, isBlankRow, type KnowsColumn, type RowBlock } from "./cells.js";

/** How far down a header is looked for. */
export const HEADER_SEARCH_ROWS = 30;

/** Rows as they stand in a sheet or a delimited file: titles, header, blank rows and all. */
export type Grid = Omit<RowBlock, "header">;

export interface HeaderGuess {
  readonly index: number;
  /** How many of its names the reader knows. */
  readonly known: number;
  /** Ranks guesses, across separators and sheets too. */
  readonly score: number;
}

/** Finds the row with the most known names among those that have only title rows above them. */
export function findHeader(rows: readonly string[][], knows: KnowsColumn): HeaderGuess {
  let best = { index: 0, known: 0, score: -1 };
  let widestAbove = 0;
  for (const [index, row] of rows.slice(0, HEADER_SEARCH_ROWS).entries()) {
    const names = row.filter((cell) => cell.trim() !== "");
    if (names.length > 0 && (widestAbove <= 2 || widestAbove < names.length)) {
      const known = new Set(names.map(columnKey).filter(knows)).size;
      // A title such as "Keywords" loses to a wider header, provided that the row below bears it out.
      const isTable = names.length > 1 && (rows[index + 1] ?? row).length === row.length;
      const score = known + (isTable ? 0.5 : 0);
      if (score > best.score) best = { index, known, score };
    }
    widestAbove = Math.max(widestAbove, names.length);
  }
  return best;
}

/**
 * Whether a text of unknown kind starts like a table: with a line that has two known names. Title rows are
 * allowed only above tabs, since prose holds commas.
 */
export function startsWithHeader(head: string, knows: KnowsColumn): boolean {
  const lines = firstLines(head);
  return lines.slice(0, 5).some((line, index) => {
    const cells = line.split(index > 0 || line.includes("\t") ? "\t" : /[,;|]/);
    return new Set(cells.map(columnKey).filter(knows)).size >= 2;
  });
}

/** The first lines that are not blank. */
export function firstLines(head: string): string[] {
  return head
    .split(/[\r\n]+/)
    .filter((line) => /[^\s,;]/.test(line) && !isCodeFence([line]))
    .slice(0, HEADER_SEARCH_ROWS);
}

/** Takes the row at `headerIndex` for the header, and fits the rows below to it. Blank rows are skipped. */
export async function* applyHeader(
  input: Input,
  grids: AsyncIterable<Grid> | Iterable<Grid>,
  headerIndex: number,
): AsyncGenerator<RowBlock> {
  let header: string[] | undefined;
  let above = headerIndex;
  let hasShortRow = false;
  for await (const grid of grids) {
    const rows: string[][] = [];
    const lines: number[] = [];
    for (let i = 0; i < grid.rows.length; i++) {
      const row = grid.rows[i];
      const line = grid.lines[i];
      if (above-- > 0 || isBlankRow(row) || isCodeFence(row)) continue;
      if (!header) {
        header = checkWidth(
          input.name,
          row.map((name) => name.trim()),
        );
        if (line > 1) input.notice(`the header is on line ${line}`);
        continue;
      }
      if (row.length !== header.length) {
        const problem = `${row.length} cell${row.length === 1 ? "" : "s"} where the header has ${header.length}`;
        if (!isBlankRow(row.slice(header.length))) {
          throw lineError(input, line, `${problem}; a cell that holds the separator needs quotes`);
        }
        if (!hasShortRow && !isBlankRow(header.slice(row.length))) {
          input.notice(`line ${line} has ${problem}; missing cells are read as empty, here and below`);
          hasShortRow = true;
        }
        while (row.length < header.length) row.push("");
        row.length = header.length;
      }
      rows.push(row);
      lines.push(line);
    }
    if (header) yield { header, rows, lines, hasMore: grid.hasMore };
  }
}

/** What is left around a table that was pasted from a chat or a README. */
function isCodeFence(row: readonly string[]): boolean {
  return row.length === 1 && row[0].charCodeAt(0) === 0x60 && /^```\w*\s*$/.test(row[0]);
}

export function checkWidth(name: string, header: string[]): string[] {
  if (header.length <= MAX_COLUMNS) return header;
  throw new AdtopicError("LIMIT_EXCEEDED", `${name} has more than ${MAX_COLUMNS} columns`);
}
