import type * as PapaParse from "papaparse";
import { requireDependency } from "../../package-root.js";
import { decode } from "../bytes/encoding.js";
import { type Input, lineError } from "../bytes/input.js";
import { MAX_ROW_BYTES, mebibytes } from "../bytes/limits.js";
import { type LineBlock, piecesOf, readLineBlocks } from "../bytes/lines.js";
import { prepend } from "../bytes/streams.js";
import type { KnowsColumn, RowBlock, Shortcut } from "./cells.js";
import { applyHeader, findHeader, type Grid, HEADER_SEARCH_ROWS } from "./header.js";

// `import` would first scan this CommonJS package for its exports, which takes longer than loading it.
const Papa: typeof PapaParse = requireDependency("papaparse");

/** Splits nothing. It comes first, so that a table of one column may hold unquoted commas. */
const NO_SEPARATOR = "\0";
const SEPARATORS = [NO_SEPARATOR, "\t", ",", ";", "|"];

/** Reads CSV with any common separator. The separator is the one that reveals the best header. */
export async function* readDelimited(
  input: Input,
  knows: KnowsColumn,
  shortcut?: Shortcut,
): AsyncGenerator<RowBlock> {
  const blocks = readLineBlocks(input);
  const seen: LineBlock[] = [];
  let lines: string[] = [];
  let guess = guessLayout(lines, knows);
  while (guess.known < 2 && lines.length <= HEADER_SEARCH_ROWS) {
    const { done, value } = await blocks.next();
    if (done) break;
    seen.push(value);
    const end = value.ends[Math.min(HEADER_SEARCH_ROWS, value.ends.length - 1)];
    lines = lines.concat(value.bytes.toString("utf8", 0, end).split("\n"));
    guess = guessLayout(lines, knows);
  }
  yield* applyHeader(
    input,
    readGrids(input, prepend(seen, blocks), guess.separator, guess.index + 1, shortcut),
    0,
  );
}

/** Parses line by line, so that a stray quote in a title cannot hide the header. */
function guessLayout(lines: string[], knows: KnowsColumn) {
  return SEPARATORS.map((separator) => {
    const rows = lines.map((line) => parseLine(line, separator));
    return { separator, ...findHeader(rows, knows) };
  }).reduce((best, guess) => (guess.score > best.score ? guess : best));
}

/** The cells of one line. If its quotes do not close, it is one cell. */
export function parseLine(line: string, separator: string): string[] {
  return parse(`${line}\n`, separator).data[0] ?? [line];
}

/** Parses the lines from `startLine` on. A quoted cell may span blocks. */
export async function* readGrids(
  input: Input,
  blocks: AsyncIterable<LineBlock>,
  separator: string,
  startLine: number,
  shortcut?: Shortcut,
): AsyncGenerator<Grid> {
  const parser = new GridParser(input, separator, startLine);
  for await (const block of blocks) {
    for (const { bytes, lineCount, hasMore } of piecesOf(block, startLine)) {
      const isTaken = parser.isBetweenRows && bytes.length <= MAX_ROW_BYTES && shortcut?.(bytes, separator);
      yield { ...(isTaken ? parser.skip(lineCount) : parser.push(decode(bytes), lineCount)), hasMore };
    }
  }
  yield parser.end();
}

/** Parses the rows that end in a line feed; `meta.cursor` tells where they stop. */
function parse(text: string, delimiter: string, preview = 0): PapaParse.ParseResult<string[]> {
  // Papa's "fast mode" splits twice, and is the slower one.
  const parser = new Papa.Parser({ delimiter, newline: "\n", fastMode: false, preview });
  return parser.parse(text, 0, true);
}

function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Adds what Papa Parse lacks: line numbers, and a stray quote that never swallows the next row. */
class GridParser {
  /** Whole lines of a row whose quoted cell is still open. */
  private pending = "";

  constructor(
    private readonly input: Input,
    private readonly separator: string,
    private line: number,
  ) {}

  get isBetweenRows(): boolean {
    return this.pending === "";
  }

  skip(lineCount: number): Grid {
    this.line += lineCount;
    return { rows: [], lines: [] };
  }

  push(lines: string, lineCount: number): Grid {
    const text = this.pending + lines;
    const { data, errors, meta } = parse(text, this.separator);
    const rows = data.map(dropCarriageReturn);
    if (errors.length === 0 && this.isBetweenRows && rows.length === lineCount)
      return { rows, lines: rows.map(() => this.line++) };

    const mayBeMerged =
      this.separator === "\t" && rows.some((row) => row.some((cell) => cell.includes("\t")));
    if (errors.length > 0 || mayBeMerged || text.length > MAX_ROW_BYTES)
      return this.parseRowByRow(text, false);
    this.pending = text.slice(meta.cursor);
    const starts = rows.map((row) => {
      const start = this.line;
      this.line += row.reduce((count, cell) => count + countLines(cell), 1);
      return start;
    });
    return { rows, lines: starts };
  }

  end(): Grid {
    return this.parseRowByRow(this.pending, true);
  }

  private parseRowByRow(text: string, isLast: boolean): Grid {
    const grid: Grid = { rows: [], lines: [] };
    let rest = text;
    while (rest !== "") {
      const next = this.firstRow(rest, isLast);
      if (!next) break;
      grid.rows.push(dropCarriageReturn(next.row));
      grid.lines.push(this.line);
      this.line += countLines(rest.slice(0, next.length));
      rest = rest.slice(next.length);
    }
    this.pending = rest;
    return grid;
  }

  /** Returns nothing if the row needs more text. The window doubles, so a bad row costs only its length. */
  private firstRow(text: string, isLast: boolean): { row: string[]; length: number } | undefined {
    const lineLength = text.indexOf("\n") + 1;
    const literally = (problem: string) => ({
      row: this.splitLiterally(text.slice(0, lineLength - 1), problem),
      length: lineLength,
    });
    for (let size = lineLength; ; size = text.indexOf("\n", size * 2) + 1 || text.length) {
      const { data, errors, meta } = parse(text.slice(0, size), this.separator, 1);
      if (errors.length > 0)
        return literally("a quoted cell is not closed, or holds a quote that is not doubled");
      if ((data.length > 0 ? meta.cursor : size) > MAX_ROW_BYTES) {
        return literally(
          `a quoted cell is not closed within ${mebibytes(MAX_ROW_BYTES)}, the limit for a row`,
        );
      }
      if (data.length > 0) {
        const isMerged =
          meta.cursor > lineLength && this.areWholeRows(text.slice(0, meta.cursor - 1), data[0]);
        return isMerged ? literally("") : { row: data[0], length: meta.cursor };
      }
      if (size === text.length) return isLast ? literally("a quoted cell is never closed") : undefined;
    }
  }

  /** Whether two stray quotes in a tab-separated file enclose lines that are rows by themselves. */
  private areWholeRows(text: string, row: string[]): boolean {
    if (this.separator !== "\t" || row.length < 2) return false;
    const widths = text.split("\n").map((line) => line.split("\t").length);
    return widths.every((width) => width === widths[0] && width >= row.length);
  }

  /** Tab-separated files often have no quoting. Elsewhere, only quotes that pair up inside a cell are text. */
  private splitLiterally(line: string, problem: string): string[] {
    const cells = line.split(this.separator);
    if (this.separator !== "\t" && cells.some((cell) => cell.split('"').length % 2 === 0)) {
      throw lineError(this.input, this.line, problem);
    }
    return cells;
  }
}

function dropCarriageReturn(row: string[]): string[] {
  const last = row.length - 1;
  while (row[last].charCodeAt(row[last].length - 1) === 0x0d) row[last] = row[last].slice(0, -1);
  return row;
}
