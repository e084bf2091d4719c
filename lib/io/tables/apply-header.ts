import { type Input, lineError } from "../bytes/input.js";
import { limitError, MAX_COLUMNS } from "../bytes/limits.js";
import { columnKey } from "./columns.js";
import { type HeaderGuess, isCodeFence } from "./header.js";
import { type RawRows, type RowBlock, resize } from "./row-block.js";

export const SECOND_HEADER =
  "this looks like a second header, with other columns; read each table on its own";

/** Stops if taking the guess could lose a row. `lineOf` gives the line of a row by its index. */
export function checkGuess(
  input: Input,
  { index, doubtful }: HeaderGuess,
  lineOf: (index: number) => number,
): void {
  if (doubtful === undefined) return;
  const [line, other] = [lineOf(index), lineOf(doubtful)];
  const problem =
    other > line
      ? `this could be the header, or a title above the one on line ${other}`
      : `this could be the header, but ${other === line ? "it" : `line ${other} above it`} could be data`;
  const advice = "start the file with its header, or give --input-format txt if each line is one text";
  throw lineError(input, line, `${problem}; ${advice}`);
}

/**
 * Takes the first row for the header, and fits the others to it. It skips blank rows and, where files were joined
 * end to end, each later header with the same `titles` above it.
 */
export async function* applyHeader(
  input: Input,
  blocks: AsyncIterable<RawRows>,
  titles: readonly string[] = [],
): AsyncGenerator<RowBlock> {
  let header: string[] | undefined;
  let isRepeat: RowTest = () => false;
  let hasShortRow = false;
  let hasRepeat = false;
  /** The latest rows of one cell, which are titles if a header comes next. */
  let held: RawRows = { rows: [], lines: [] };

  const fit = (row: string[], line: number, names: string[]): void => {
    const problem = `${row.length} cell${row.length === 1 ? "" : "s"} where the header has ${names.length}`;
    if (!isBlankRow(row.slice(names.length)))
      throw lineError(input, line, `${problem}; a cell that holds the separator needs quotes`);
    if (!hasShortRow && !isBlankRow(names.slice(row.length))) {
      input.notice(`line ${line} has ${problem}; missing cells are read as empty, here and below`);
      hasShortRow = true;
    }
    resize(row, names.length);
  };
  const fitted = (names: string[], { rows, lines }: RawRows): RowBlock => {
    for (let i = 0; i < rows.length; i++) if (rows[i].length !== names.length) fit(rows[i], lines[i], names);
    return { header: names, rows, lines };
  };
  /** How many of the rows before `end`, up to the number of titles, have only their first cell. */
  const titlesBefore = (rows: string[][], end: number) => {
    let count = 0;
    while (count < Math.min(titles.length, end) && isBlankRow(rows[end - 1 - count].slice(1))) count++;
    return count;
  };

  for await (const block of blocks) {
    const { rows, lines } = held;
    for (let i = 0; i < block.rows.length; i++) {
      const row = block.rows[i];
      const line = block.lines[i];
      if (isBlankRow(row) || isCodeFence(row)) continue;
      if (!header) {
        header = checkWidth(input.name, row).map((name) => name.trim());
        isRepeat = repeatTest(input, header);
        if (line > 1) input.notice(`the header is on line ${line}`);
      } else if (!isRepeat(row, line)) {
        rows.push(row);
        lines.push(line);
      } else {
        const count = titlesBefore(rows, rows.length);
        // Later titles, such as the dates, may differ from file to file.
        const hasTitles =
          count > 0 &&
          count === titles.length &&
          columnKey(rows[rows.length - count][0]) === columnKey(titles[0]);
        const from = rows.length - (hasTitles ? count : 0);
        const left =
          from < rows.length
            ? `lines ${lines[from]} to ${line}, which repeat`
            : `line ${line}, which repeats`;
        if (!hasRepeat) input.notice(`leaving out ${left} the header, and any later repeats`);
        hasRepeat = true;
        rows.length = lines.length = from;
      }
    }
    if (!header) continue;
    const end = rows.length - (header.length > 1 ? titlesBefore(rows, rows.length) : 0);
    held = { rows: rows.splice(end), lines: lines.splice(end) };
    yield fitted(header, { rows, lines });
  }
  if (header && held.rows.length > 0) yield fitted(header, held);
}

type RowTest = (row: readonly string[], line: number) => boolean;

/** Returns a test for a row that repeats the header. It throws at a header whose columns differ. */
function repeatTest(input: Input, header: readonly string[]): RowTest {
  const keys = header.map(columnKey);
  const names = new Set(keys.filter(Boolean));
  // With one column, the keyword "keyword" cannot be told from a header.
  if (names.size < 2) return () => false;
  const spellings = new Set(header.filter(Boolean).map((name) => name.toLowerCase()));
  const longest = Math.max(...header.map(({ length }) => length));
  const isName = (cell = "") => cell.length <= longest + 1 && spellings.has(cell.trim().toLowerCase());
  return (row, line) => {
    // The first cell is passed over, as it may start with the second file's byte-order mark.
    if (!isName(row[1]) && !isName(row[2])) return false;
    const own = row.map(columnKey);
    if (keys.every((key, column) => key === (own[column] ?? "")) && isBlankRow(row.slice(keys.length)))
      return true;
    const shared = new Set(own.filter((key) => names.has(key))).size;
    if (shared < 2 || shared < 0.75 * Math.min(names.size, own.filter(Boolean).length)) return false;
    throw lineError(input, line, SECOND_HEADER);
  };
}

function isBlankRow(row: readonly string[]): boolean {
  return row.every((cell) => cell.trim() === "");
}

export function checkWidth(name: string, header: string[]): string[] {
  if (header.length <= MAX_COLUMNS) return header;
  throw limitError(`${name} has more than ${MAX_COLUMNS} columns`);
}
