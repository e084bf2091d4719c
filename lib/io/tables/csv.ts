import type * as PapaParse from "papaparse";
import { requireDependency } from "../../package-root.js";
import { textStart } from "../../text/text-batch.js";
import { decode } from "../bytes/encoding.js";
import { type Input, lineError } from "../bytes/input.js";
import { prepend } from "../bytes/iterators.js";
import { MAX_ROW_BYTES, mebibytes } from "../bytes/limits.js";
import { type LineBlock, PARSE_BLOCK_BYTES, readLineBlocks } from "../bytes/lines.js";
import { applyHeader, checkGuess } from "./apply-header.js";
import { hasUnpairedQuote } from "./cells.js";
import type { ColumnTest } from "./columns.js";
import { chooseHeader, HEADER_SEARCH_ROWS, SEPARATORS } from "./header.js";
import type { RawRows, RowBlock } from "./row-block.js";
import { mergedByQuotes } from "./stray-quotes.js";

// `import` would first scan this CommonJS package for its exports, which takes longer than loading it.
const Papa: typeof PapaParse = requireDependency("papaparse");

const MAY_BE_MERGED =
  "quotes here enclose what looks like several cells or rows; remove stray quotes, or save the file as xlsx";

/** Reads CSV or TSV. The separator is the header's. */
export async function* readCsv(input: Input, isKnown: ColumnTest): AsyncGenerator<RowBlock> {
  const blocks = readLineBlocks(input, PARSE_BLOCK_BYTES);
  const seen: LineBlock[] = [];
  const parses = parseLines([]);
  let guess = chooseHeader(parses, isKnown);
  while (!guess.isFinal && parses[0].length < 2 * HEADER_SEARCH_ROWS) {
    const { done, value } = await blocks.next();
    if (done) break;
    seen.push(value);
    const lines = decode(value.bytes).split("\n", Math.min(2 * HEADER_SEARCH_ROWS, value.ends.length));
    for (const [parse, rows] of parseLines(lines).entries()) parses[parse].push(...rows);
    guess = chooseHeader(parses, isKnown);
  }
  checkGuess(input, guess, (index) => index + 1);
  const rows = parseCsv(input, prepend(seen, blocks), SEPARATORS[guess.parse], guess.index + 1);
  yield* applyHeader(input, rows, guess.titles);
}

/** The lines split at each of `SEPARATORS`. They are parsed one by one, so that a stray quote cannot hide the header. */
export function parseLines(lines: readonly string[]): string[][][] {
  return SEPARATORS.map((separator) => lines.map((line) => parseLine(line, separator)));
}

/** The cells of one line. Misplaced quotes are text, and with an odd number of them the line is one cell. */
export function parseLine(line: string, separator: string): string[] {
  return parse(`${line}\n`, separator).data[0] ?? (hasUnpairedQuote(line) ? [line] : line.split(separator));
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
  /** Of the first row. */
  let width: number | undefined;
  const parseRowByRow = (isEnd: boolean) => {
    const block: RawRows = { rows: [], lines: [] };
    while (rest !== "") {
      const next = firstRow(rest, { separator, width }, isEnd, (problem) => lineError(input, line, problem));
      if (!next) break;
      width ??= next.row.length;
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
    const columns = width ?? data[0]?.length;
    const mayBeMerged = data.some(
      (row) => (!isRowPerLine || row.length < columns) && mergedByQuotes(row, separator, columns),
    );
    if (errors.length > 0 || mayBeMerged || rest.length > MAX_ROW_BYTES) {
      yield parseRowByRow(false);
      continue;
    }
    width ??= data[0]?.length;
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
function firstRow(
  text: string,
  { separator, width }: { separator: string; width?: number },
  isEnd: boolean,
  fail: (problem: string) => Error,
) {
  const lineLength = text.indexOf("\n") + 1;
  // The fallback: splits one line, with quotes as plain text. Except in TSV, a cell's quotes must pair up.
  const literally = (problem: string) => {
    const row = text.slice(0, lineLength - 1).split(separator);
    if (separator !== "\t" && row.some(hasUnpairedQuote)) throw fail(problem);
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
    const merged = row && mergedByQuotes(row, separator, width ?? row.length);
    // Tab-separated files are often written with no quoting, and comma-separated ones seldom.
    if (merged === "likely" && separator === "\t") return literally("");
    if (merged) throw fail(MAY_BE_MERGED);
    if (row) return { row, length: meta.cursor };
    if (size === text.length) return isEnd ? literally("a quoted cell is never closed") : undefined;
  }
}

function linesSpanned(row: string[]): number {
  return row.reduce((count, cell) => (cell.includes("\n") ? count + cell.split("\n").length - 1 : count), 1);
}

function dropCarriageReturn(row: string[]): string[] {
  const last = row.length - 1;
  while (row[last].charCodeAt(row[last].length - 1) === 0x0d) row[last] = row[last].slice(0, -1);
  return row;
}
