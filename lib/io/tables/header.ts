import { type Input, lineError } from "../bytes/input.js";
import { limitError, MAX_COLUMNS } from "../bytes/limits.js";
import { type ColumnTest, columnKey } from "./columns.js";
import { filterRows, type RawRows, type RowBlock, resize } from "./row-block.js";

/** How far down a header is looked for. */
export const HEADER_SEARCH_ROWS = 30;

interface HeaderGuess {
  readonly index: number;
  /** How many of its names the reader knows. */
  readonly known: number;
  /** Ranks guesses, across separators and sheets too. */
  readonly score: number;
}

/** Finds the row with the most known names. Rows above it must be titles: of up to two cells, or narrower than it. */
export function findHeader(rows: readonly string[][], isKnown: ColumnTest): HeaderGuess {
  let best = { index: 0, known: 0, score: -1 };
  let widestAbove = 0;
  for (const [index, row] of rows.slice(0, HEADER_SEARCH_ROWS).entries()) {
    const names = row.filter((cell) => cell.trim() !== "");
    if (names.length > 0 && (widestAbove <= 2 || widestAbove < names.length)) {
      const known = new Set(names.map(columnKey).filter(isKnown)).size;
      // A row as wide as the next one beats a one-cell title, such as "Keywords", with as many known names.
      const isTable = names.length > 1 && (rows[index + 1] ?? row).length === row.length;
      const score = known + (isTable ? 0.5 : 0);
      if (score > best.score) best = { index, known, score };
    }
    widestAbove = Math.max(widestAbove, names.length);
  }
  return best;
}

/**
 * Whether a text of unknown kind starts like a table: with a line that has two known names. Below the first
 * line only tabs count as separators, since prose holds commas.
 */
export function startsWithHeader(head: string, isKnown: ColumnTest): boolean {
  const lines = firstLines(head);
  return lines.slice(0, 5).some((line, index) => {
    const cells = line.split(index > 0 || line.includes("\t") ? "\t" : /[,;|]/);
    return new Set(cells.map(columnKey).filter(isKnown)).size >= 2;
  });
}

/** The first lines that are not blank. */
export function firstLines(head: string): string[] {
  return head
    .split(/[\r\n]+/)
    .filter((line) => /[^\s,;]/.test(line) && !isCodeFence([line]))
    .slice(0, HEADER_SEARCH_ROWS);
}

/** Takes the first row for the header, and fits the others to it. Blank rows are skipped. */
export async function* applyHeader(input: Input, blocks: AsyncIterable<RawRows>): AsyncGenerator<RowBlock> {
  let header: string[] | undefined;
  let hasShortRow = false;
  const isData = (row: string[], line: number) => {
    if (isBlankRow(row) || isCodeFence(row)) return false;
    if (!header) {
      header = checkWidth(input.name, row).map((name) => name.trim());
      if (line > 1) input.notice(`the header is on line ${line}`);
      return false;
    }
    if (row.length === header.length) return true;
    const problem = `${row.length} cell${row.length === 1 ? "" : "s"} where the header has ${header.length}`;
    if (!isBlankRow(row.slice(header.length)))
      throw lineError(input, line, `${problem}; a cell that holds the separator needs quotes`);
    if (!hasShortRow && !isBlankRow(header.slice(row.length))) {
      input.notice(`line ${line} has ${problem}; missing cells are read as empty, here and below`);
      hasShortRow = true;
    }
    resize(row, header.length);
    return true;
  };
  for await (const block of blocks) {
    const data = filterRows(block, isData);
    if (header) yield { header, ...data };
  }
}

function isBlankRow(row: readonly string[]): boolean {
  return row.every((cell) => cell.trim() === "");
}

/** The Markdown fence around a table that was pasted from a chat or a README. */
function isCodeFence(row: readonly string[]): boolean {
  return row.length === 1 && /^```\w*\s*$/.test(row[0]);
}

export function checkWidth(name: string, header: string[]): string[] {
  if (header.length <= MAX_COLUMNS) return header;
  throw limitError(`${name} has more than ${MAX_COLUMNS} columns`);
}
