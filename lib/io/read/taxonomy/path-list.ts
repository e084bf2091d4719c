import { type Input, lineError } from "../../bytes/input.js";
import { readLineBlocks, splitLines } from "../../bytes/lines.js";
import { type Entry, parsePath } from "./entry.js";

/** An id and its path, as in Google's `1 - A > B` and Shopify's `gid://… : A > B`. An id has a digit or `://`. */
const ID_AND_PATH = /^"?((?=[^\s,;]*(?:\d|:\/\/))[^\s,;|"]+)"?(?:\s+[-–:]\s+|\s*\t\s*|([,;|]))(.+)$/;

/** Reads a file with no header: one path a line, all with an id or all without. `#` starts a comment. */
export async function readPathList(input: Input): Promise<Entry[]> {
  const lines: { text: string; line: number }[] = [];
  for await (const block of readLineBlocks(input)) {
    for (const [index, text] of splitLines(block).entries()) {
      if (/[^\s,;]/.test(text) && !/^\s*"?#(\s|#|$)/.test(text))
        lines.push({ text: text.trim(), line: block.firstLine + index });
    }
  }
  // "3D - Printing > Resin" starts like an id, but its neighbours do not, or repeat it.
  const ids = lines.flatMap(({ text }) => ID_AND_PATH.exec(text)?.[1] ?? []);
  const hasIds = new Set(ids).size * 2 > lines.length;
  const start = hasIds ? lines.findIndex(({ text }) => ID_AND_PATH.test(text)) : 0;
  if (start > 0) input.notice(`the categories start on line ${lines[start].line}`);

  const entries: Entry[] = [];
  const tierSeparator =
    input.kind === "delimited" ? await findTierSeparator(lines.map(({ text }) => text)) : "\t";
  for (const { text, line } of lines.slice(start)) {
    const [, id, separator, rest = text] = (hasIds && ID_AND_PATH.exec(text)) || [];
    if (hasIds && id === undefined)
      throw lineError(input, line, "expected an id and a path, as on the other lines");
    const cells =
      input.kind === "delimited" || rest.includes("\t")
        ? await splitCells(rest, separator ?? tierSeparator)
        : [rest];
    entries.push({ id, line, path: cells.flatMap((cell) => parsePath(input, line, cell)) });
  }
  return entries;
}

/** A spreadsheet may give each level a cell of its own. */
async function splitCells(text: string, separator: string): Promise<string[]> {
  const { parseLine } = await import("../../tables/csv.js");
  return parseLine(text, separator)
    .map((cell) => cell.trim())
    .filter(Boolean);
}

/** Without ids, a comma parts levels only if every line has as many cells. Otherwise it is in a name. */
async function findTierSeparator(lines: string[]): Promise<string> {
  const { parseLine } = await import("../../tables/csv.js");
  const partsLevels = (separator: string) => {
    const widths = new Set(
      lines.map((line) =>
        line.includes(" > ") && !line.endsWith(separator) ? 1 : parseLine(line, separator).length,
      ),
    );
    return widths.size === 1 && !widths.has(1);
  };
  return [",", ";"].find(partsLevels) ?? "\t";
}
