import { AdtopicError } from "../../errors.js";
import { normalize } from "../../text/analyzer.js";
import { type Input, quote } from "../bytes/input.js";

/** A test on a column's `columnKey`. */
export type ColumnTest = (key: string) => boolean;

/** A column's name without letter case, accents, spacing, punctuation or Merchant Center's `g:`. */
export function columnKey(name: string): string {
  return normalize(name, "NFKD")
    .toLowerCase()
    .replaceAll("ı", "i")
    .replace(/^\s*g:|[^\p{L}\p{N}]/gu, "");
}

/** The positions of the columns that pass a test. */
export function columnsWhere(header: readonly string[], test: ColumnTest): number[] {
  return [...header.keys()].filter((column) => test(columnKey(header[column])));
}

/** The position of the first of `names` that the header has, or -1. An exact match wins. */
export function findColumn(header: readonly string[], names: readonly string[]): number {
  const keys = header.map(columnKey);
  for (const name of names) {
    const column = header.includes(name) ? header.indexOf(name) : keys.indexOf(columnKey(name) || name);
    if (column >= 0) return column;
  }
  return -1;
}

export function requireColumn(input: Input, header: readonly string[], names: readonly string[]): number {
  const column = findColumn(header, names);
  if (column < 0) throw columnError(input, header, `has no column ${quote(names[0])}`);
  return column;
}

export function columnError(input: Input, header: readonly string[], problem: string): AdtopicError {
  const names = header.slice(0, 60).map(quote).join(", ") + (header.length > 60 ? ", …" : "");
  return new AdtopicError("MISSING_COLUMN", `${input.name} ${problem}; its columns are ${names || "none"}`);
}

export function isOneOf(names: readonly string[]): ColumnTest {
  const keys = new Set(names.map(columnKey));
  return (key) => keys.has(key);
}
