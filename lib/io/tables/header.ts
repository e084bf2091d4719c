// Finds a table's header: the first line with a known name, unless that line is the title of a table below it.

import { MAX_COLUMNS } from "../bytes/limits.js";
import { hasUnpairedQuote } from "./cells.js";
import { type ColumnTest, columnKey } from "./columns.js";

/** How far down a header is looked for. */
export const HEADER_SEARCH_ROWS = 30;
/** NUL stands for no separator. It is first to win ties, so that a table of one column may hold unquoted commas. */
export const SEPARATORS = ["\0", "\t", ",", ";", "|"];

type Rows = readonly (readonly string[])[];

export interface HeaderGuess {
  /** Which of the given ways to split the lines it is in. */
  readonly parse: number;
  readonly index: number;
  /** How many of its names the reader knows. */
  readonly known: number;
  /** The first cell of each line above it that is not blank. */
  readonly titles: readonly string[];
  /** The index of a line above it, or its own, that could be data. The reader must then stop, or keep that line. */
  readonly doubtful?: number;
  /** Whether no further lines could change the guess. */
  readonly isFinal: boolean;
}

/** A line that may be the header. */
interface Candidate {
  readonly parse: number;
  readonly index: number;
  readonly names: readonly string[];
  readonly known: number;
  /** The rows around it that are not blank. */
  readonly above: number[];
  readonly below: Rows;
}

const DATE = /\d[-/.年년] ?\d\d?[-/.月월] ?\d|\d\d?(?:\.|,| de)? \p{L}+\.?(?: de)? \d{4}|\p{L} \d\d?, \d{4}/u;
const REPORT =
  /report|export|stats|all time|bericht|rapport|informe|relat[oó]rio|rapor|laporan|отч[её]т|レポート|报告|报表|報表|보고서/i;
/** A comment, Excel's `sep=;`, a Markdown fence, or the start of a line such as "Time zone: GMT". */
const METADATA = /^\s*(?:#|sep=|```|[\p{L} ]{2,30}:(?: |$))/u;
/** More lines than this above a header need a reason to be taken for titles. */
const USUAL_TITLES = 3;
const MAX_NAME_LENGTH = 500;

/** For rows whose cells are given, as a sheet's are. */
export function findHeader(rows: Rows, isKnown: ColumnTest): HeaderGuess {
  return chooseHeader([rows], isKnown);
}

/** `parses` holds the same lines, split at each possible separator. */
export function chooseHeader(parses: readonly Rows[], isKnown: ColumnTest): HeaderGuess {
  const [header, alternative] = findCandidate(parses, isKnown);
  const first = { ...firstTableRow(parses), known: 0, titles: [], isFinal: false };
  if (!header) return first;
  const { parse, index, known, above } = header;
  const doubtful = alternative ? alternative.index : doubtfulLine(header, parses[parse]);
  // One known word among the rows of a table with unknown names, as "Query" is in a list of filters.
  if (
    known === 1 &&
    parse === first.parse &&
    doubtful === first.index &&
    doubtful < index &&
    span(header.names) > 1
  )
    return first;
  return {
    parse,
    index,
    known,
    titles: above.map((line) => parses[parse][line][0]),
    doubtful,
    isFinal: above.length === 0 && isCertain(header),
  };
}

/** The header, and a later line that is as likely to be it. */
function findCandidate(parses: readonly Rows[], isKnown: ColumnTest): [Candidate?, Candidate?] {
  let header: Candidate | undefined;
  for (let index = 0; index < Math.min(parses[0].length, HEADER_SEARCH_ROWS); index++) {
    const next = candidateAt(parses, index, isKnown);
    if (!next) continue;
    if (!header || isTitleOf(header, next, parses)) header = next;
    else if (span(header.names) === 1 && mayHeadTable(next)) return [header, next];
    if (isCertain(header)) break;
  }
  return [header];
}

/** The line, split so that it has the most known names, and among equals so that it has several cells. A comment is none. */
function candidateAt(parses: readonly Rows[], index: number, isKnown: ColumnTest): Candidate | undefined {
  if (parses[0][index].length === 1 && parses[0][index][0].startsWith("# ")) return undefined;
  const namesOf = (row: readonly string[]) =>
    row.slice(0, MAX_COLUMNS + 1).filter(({ length }) => length <= MAX_NAME_LENGTH);
  const counts = parses.map((rows) => new Set(namesOf(rows[index]).map(columnKey).filter(isKnown)).size);
  const known = Math.max(...counts);
  if (known === 0) return undefined;
  const splitting = parses.findIndex((rows, parse) => counts[parse] === known && rows[index].length > 1);
  const parse = splitting < 0 ? counts.indexOf(known) : splitting;
  const rows = parses[parse];
  const above = [...rows.keys()].filter((line) => line < index && span(rows[line]) > 0);
  return { parse, index, names: rows[index], known, above, below: rowsBelow(rows, index) };
}

function rowsBelow(rows: Rows, index: number): Rows {
  return rows.slice(index + 1, index + HEADER_SEARCH_ROWS).filter((row) => span(row) > 0);
}

/** Whether `first`, such as the line "Keywords", is a title: `later` heads a table, and cannot be a row of `first`. */
function isTitleOf(first: Candidate, later: Candidate, parses: readonly Rows[]): boolean {
  if (span(later.names) < 2 || later.known < first.known || !headsTable(later)) return false;
  if (span(first.names) === 1) {
    const between = later.above.filter((line) => line > first.index && !isTitle(parses[0][line]));
    return !isProse(later.names) && isRegular(later) && between.length <= 1;
  }
  const rows = parses[first.parse].slice(first.index + 1, later.index + 1);
  if (later.known < 2 || rows.some(opensQuote)) return false;
  const row = rows[rows.length - 1];
  return row.length === 1 || span(row) > span(first.names);
}

/** A line that would be lost, or read as names, if the candidate were the header. */
function doubtfulLine(header: Candidate, rows: Rows): number | undefined {
  const { index, names, known, above } = header;
  if (known === 1 && /^\d+$/.test(names[0]) && names[0] !== "0") return index;
  const unexplained = above.filter((line) => !isTitle(rows[line]));
  const isFew = unexplained.length <= USUAL_TITLES;
  // With one column, a title has the shape of a row, and only a blank line sets it apart.
  if (span(names) === 1) return isFew && above.at(-1) !== index - 1 ? undefined : unexplained[0];
  const isRow = (row: readonly string[]) =>
    row.length >= span(names) && filled(row) > Math.max(1, filled(names) / 2);
  const isTable = headsTable(header) && (isFew || isRegular(header));
  return unexplained.find((line) => !isTable || isRow(rows[line]));
}

function isTitle(row: readonly string[]): boolean {
  const text = row.join(",");
  if (filled(row) > 1 && !isProse(row)) return METADATA.test(`${row[0].trim()} `) && !/:./.test(row[0]);
  return METADATA.test(text) || REPORT.test(text) || DATE.test(text);
}

/** Several known names, and a next row that fits under them. */
function isCertain({ names, known, below }: Candidate): boolean {
  return known > 1 && below.length > 0 && below[0].length > 1 && span(below[0]) <= span(names);
}

function headsTable(candidate: Pick<Candidate, "names" | "known" | "below">): boolean {
  const { names, known, below } = candidate;
  if (isProse(names)) return known === filled(names) && (below.length === 0 || isRegular(candidate));
  if (below.length === 0) return known > 1;
  const [next] = below;
  const startsRow = opensQuote(next) || (known > 1 ? next.length > 1 : next.length === names.length);
  return startsRow || isRegular(candidate);
}

function mayHeadTable(candidate: Candidate): boolean {
  const { names, below } = candidate;
  if (span(names) < 2) return false;
  if (isProse(names)) return isRegular(candidate);
  return headsTable(candidate) || below.length === 0 || below.some((row) => row.length === names.length);
}

/** Whether three quarters of the rows below have the candidate's width. */
function isRegular({ names, below }: Pick<Candidate, "names" | "below">): boolean {
  const fitting = below.filter((row) => row.length === names.length && span(row) > 1);
  return fitting.length > 0 && fitting.length >= 0.75 * below.length;
}

/** A line whose quotes do not close is parsed as one cell, and starts a row of several lines. */
function opensQuote(row: readonly string[]): boolean {
  return row.length === 1 && hasUnpairedQuote(row[0]);
}

/** People write a space after a comma or a bar, as in "Ads | Links", and programs do not. */
function isProse(row: readonly string[]): boolean {
  return filled(row) > 1 && row.slice(1).every((cell) => cell === "" || cell[0] === " ");
}

/** The number of cells up to the last that is not blank. */
function span(row: readonly string[]): number {
  return row.findLastIndex((cell) => cell.trim() !== "") + 1;
}

function filled(row: readonly string[]): number {
  return row.filter((cell) => cell.trim() !== "").length;
}

/** With no known name: the first line of several cells that is as wide as the next, or else the first line. */
function firstTableRow(parses: readonly Rows[]): { parse: number; index: number } {
  for (let index = 0; index < Math.min(parses[0].length, HEADER_SEARCH_ROWS); index++) {
    const parse = parses.findIndex(
      (rows) => filled(rows[index]) > 1 && (rows[index + 1] ?? rows[index]).length === rows[index].length,
    );
    if (parse >= 0) return { parse, index };
  }
  return { parse: 0, index: Math.max(0, parses[0].findIndex(span)) };
}

/** Whether a text of unknown kind starts like a table. In doubt it does not, and each line is kept as it is. */
export function startsWithHeader(head: string, isKnown: ColumnTest): boolean {
  // Quoted separators are blanked, which spares plain text the loading of a CSV parser.
  const lines = head
    .split(/\r\n?|\n/, HEADER_SEARCH_ROWS + 10)
    .map((line) => line.replace(/"[^"]*"/g, (quoted) => quoted.replace(/[\t,;|"]/g, "")));
  const parses = SEPARATORS.slice(1).map((separator) => lines.map((line) => line.split(separator)));
  // Most plain text has no line that could head a table whatever its names, and is spared looking them up.
  const couldHead = (names: string[], index: number, rows: Rows) =>
    index < HEADER_SEARCH_ROWS &&
    filled(names) > 1 &&
    headsTable({ names, known: filled(names), below: rowsBelow(rows, index) });
  if (!parses.some((rows) => rows.some(couldHead))) return false;
  const [header] = findCandidate(parses, isKnown);
  if (!header || span(header.names) < 2 || !headsTable(header)) return false;
  const { parse, index, names, known, above, below } = header;
  const unexplained = above.filter((line) => !isTitle(parses[parse][line]));
  if (known > 1) return unexplained.length === 0 || isRegular(header);
  return index === 0 && below.length > 1 && isRegular(header) && !names.some((name) => /^\d+$/.test(name));
}

/** The first lines that are not blank. */
export function firstLines(head: string): string[] {
  return head
    .split(/[\r\n]+/)
    .filter((line) => /[^\s,;]/.test(line) && !isCodeFence([line]))
    .slice(0, HEADER_SEARCH_ROWS);
}

/** The Markdown fence around a table that was pasted from a chat or a README. */
export function isCodeFence(row: readonly string[]): boolean {
  return row.length === 1 && /^```\w*\s*$/.test(row[0]);
}
