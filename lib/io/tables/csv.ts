import type * as PapaParse from "papaparse";
import { requireDependency } from "../../package-root.js";
import { textStart } from "../../text/text-batch.js";
import { decode } from "../bytes/encoding.js";
import { type Input, lineError } from "../bytes/input.js";
import { prepend } from "../bytes/iterators.js";
import { MAX_ROW_BYTES, mebibytes } from "../bytes/limits.js";
import { type LineBlock, PARSE_BLOCK_BYTES, readLineBlocks } from "../bytes/lines.js";
import type { ColumnTest } from "./columns.js";
import { applyHeader, findHeader, HEADER_SEARCH_ROWS } from "./header.js";
import type { RawRows, RowBlock } from "./row-block.js";

// `import` would first scan this CommonJS package for its exports, which takes longer than loading it.
const Papa: typeof PapaParse = requireDependency("papaparse");

/** NUL stands for no separator. It is first to win ties, so that a table of one column may hold unquoted commas. */
const SEPARATORS = ["\0", "\t", ",", ";", "|"];

/** Reads CSV or TSV. The separator is the one that gives the best header. */
export async function* readCsv(input: Input, isKnown: ColumnTest): AsyncGenerator<RowBlock> {
  const blocks = readLineBlocks(input, PARSE_BLOCK_BYTES);
  const seen: LineBlock[] = [];
  const lines: string[] = [];
  let guess = guessLayout(lines, isKnown);
  while (guess.known < 2 && lines.length <= HEADER_SEARCH_ROWS) {
    const { done, value } = await blocks.next();
    if (done) break;
    seen.push(value);
    lines.push(...decode(value.bytes).split("\n", Math.min(HEADER_SEARCH_ROWS + 1, value.ends.length)));
    guess = guessLayout(lines, isKnown);
  }
  yield* applyHeader(input, parseCsv(input, prepend(seen, blocks), guess.separator, guess.index + 1));
}

/** Parses line by line, so that a stray quote in a title cannot hide the header. */
function guessLayout(lines: string[], isKnown: ColumnTest) {
  return SEPARATORS.map((separator) => {
    const rows = lines.map((line) => parseLine(line, separator));
    return { separator, ...findHeader(rows, isKnown) };
  }).reduce((best, guess) => (guess.score > best.score ? guess : best));
}

/** The cells of one line. If its quotes do not close, it is one cell. */
export function parseLine(line: string, separator: string): string[] {
  return parse(`${line}\n`, separator).data[0] ?? [line];
}

/**
 * Parses the lines from `line` on. It adds what Papa Parse lacks: line numbers, a limit on a row's size, and
 * recovery from a stray quote, which would swallow the rows after it.
 */
export async function* parseCsv(
  input: Input,
  blocks: AsyncIterable<LineBlock>,
  separator: string,
  line = 1,
): AsyncGenerator<RawRows> {
  /** Text not yet parsed. Between blocks, it holds the lines of a row whose quoted cell is still open. */
  let rest = "";
  const parseRowByRow = (isEnd: boolean) => {
    const block: RawRows = { rows: [], lines: [] };
    while (rest !== "") {
      const next = firstRow(rest, separator, isEnd, (problem) => lineError(input, line, problem));
      if (!next) break;
      block.rows.push(dropCarriageReturn(next.row));
      block.lines.push(line);
      line += linesSpanned(next.row);
      rest = rest.slice(next.length);
    }
    return block;
  };

  for await (const block of blocks) {
    const skipped = Math.max(0, line - block.firstLine);
    if (skipped >= block.ends.length) continue;
    rest += decode(block.bytes.subarray(textStart(block, skipped)));
    const { data, errors, meta } = parse(rest, separator);
    const isRowPerLine = line + data.length === block.firstLine + block.ends.length;
    // A tab inside a cell can mean that stray quotes have merged two rows.
    const mayBeMerged =
      !isRowPerLine && separator === "\t" && data.flat().some((cell) => cell.includes("\t"));
    if (errors.length > 0 || mayBeMerged || rest.length > MAX_ROW_BYTES) {
      yield parseRowByRow(false);
      continue;
    }
    rest = rest.slice(meta.cursor);
    const lines = data.map((row) => {
      const start = line;
      line += isRowPerLine ? 1 : linesSpanned(row);
      return start;
    });
    yield { rows: data.map(dropCarriageReturn), lines };
  }
  yield parseRowByRow(true);
}

/** Parses the rows that end in a line feed; `meta.cursor` tells where they stop. */
function parse(text: string, delimiter: string, preview = 0): PapaParse.ParseResult<string[]> {
  // Papa's "fast mode" splits twice, and is the slower one.
  const parser = new Papa.Parser({ delimiter, newline: "\n", fastMode: false, preview });
  return parser.parse(text, 0, true);
}

/** The first row of a text and its length, or nothing if it needs more text. */
function firstRow(text: string, separator: string, isEnd: boolean, fail: (problem: string) => Error) {
  const lineLength = text.indexOf("\n") + 1;
  // The fallback: splits one line, with quotes as plain text. Except in TSV, a cell's quotes must pair up.
  const literally = (problem: string) => {
    const row = text.slice(0, lineLength - 1).split(separator);
    if (separator !== "\t" && row.some((cell) => cell.split('"').length % 2 === 0)) throw fail(problem);
    return { row, length: lineLength };
  };
  // Doubles the prefix that is parsed, so that the time is linear in the row's length and not the block's.
  for (let size = lineLength; ; size = text.indexOf("\n", size * 2) + 1 || text.length) {
    const { data, errors, meta } = parse(text.slice(0, size), separator, 1);
    const [row] = data;
    if (errors.length > 0)
      return literally("a quoted cell is not closed, or holds a quote that is not doubled");
    if ((row ? meta.cursor : size) > MAX_ROW_BYTES)
      return literally(`a quoted cell is not closed within ${mebibytes(MAX_ROW_BYTES)}, the limit for a row`);
    if (row && separator === "\t" && isMerged(text.slice(0, meta.cursor - 1), row)) return literally("");
    if (row) return { row, length: meta.cursor };
    if (size === text.length) return isEnd ? literally("a quoted cell is never closed") : undefined;
  }
}

/** Whether a TSV row was parsed from several lines that are each a whole row, joined by stray quotes. */
function isMerged(text: string, row: string[]): boolean {
  const widths = text.split("\n").map((line) => line.split("\t").length);
  return (
    widths.length > 1 && row.length > 1 && widths.every((width) => width === widths[0] && width >= row.length)
  );
}

function linesSpanned(row: string[]): number {
  return row.reduce((count, cell) => (cell.includes("\n") ? count + cell.split("\n").length - 1 : count), 1);
}

function dropCarriageReturn(row: string[]): string[] {
  const last = row.length - 1;
  while (row[last].charCodeAt(row[last].length - 1) === 0x0d) row[last] = row[last].slice(0, -1);
  return row;
}
