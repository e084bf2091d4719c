import { type Input, lineError } from "../../bytes/input.js";
import { collect } from "../../bytes/iterators.js";
import { readLines } from "../../bytes/lines.js";
import { parseLine } from "../../tables/csv.js";
import { type Entry, parsePath } from "./entry.js";

/** An id and its path, as in Google's `1 - A > B` and Shopify's `gid://… : A > B`. An id has a digit or `://`. */
const ID_AND_PATH = /^"?((?=[^\s,;]*(?:\d|:\/\/))[^\s,;|"]+)"?(?:\s+[-–:]\s+|\s*\t\s*|([,;|]))(.+)$/;

/** Reads a headerless file: one path a line, all with an id or all without. Lines like "# note" are skipped. */
export async function readPathList(input: Input): Promise<Entry[]> {
  const lines = (await collect(readLines(input)))
    .flat()
    .map(({ text, line }) => ({ text: text.trim(), line }))
    .filter(({ text }) => /[^\s,;]/.test(text) && !/^"?#(\s|#|$)/.test(text));
  // "3D - Printing > Resin" only looks as if it had an id, so distinct ids must number over half of the lines.
  const ids = lines.flatMap(({ text }) => ID_AND_PATH.exec(text)?.[1] ?? []);
  const hasIds = new Set(ids).size * 2 > lines.length;
  const start = hasIds ? lines.findIndex(({ text }) => ID_AND_PATH.test(text)) : 0;
  if (start > 0) input.notice(`the categories start on line ${lines[start].line}`);

  const tierSeparator = input.kind === "delimited" ? findTierSeparator(lines.map(({ text }) => text)) : "\t";
  return lines.slice(start).map(({ text, line }) => {
    const [, id, separator, rest = text] = (hasIds && ID_AND_PATH.exec(text)) || [];
    if (hasIds && id === undefined)
      throw lineError(input, line, "expected an id and a path, as on the other lines");
    // A spreadsheet may give each level a cell of its own.
    const hasCells = input.kind === "delimited" || rest.includes("\t");
    const cells = hasCells
      ? parseLine(rest, separator ?? tierSeparator).flatMap((cell) => cell.trim() || [])
      : [rest];
    return { id, line, path: cells.flatMap((cell) => parsePath(input, line, cell)) };
  });
}

/** Without ids, a comma separates levels only if every line has as many cells. Otherwise it is in a name. */
function findTierSeparator(lines: string[]): string {
  const separatesLevels = (separator: string) => {
    const isOnePath = (line: string) => line.includes(" > ") && !line.endsWith(separator);
    const widths = new Set(lines.map((line) => (isOnePath(line) ? 1 : parseLine(line, separator).length)));
    return widths.size === 1 && !widths.has(1);
  };
  return [",", ";"].find(separatesLevels) ?? "\t";
}
