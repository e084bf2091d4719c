import { isMissingValue } from "../../classify/placeholders.js";
import { type Input, inputError } from "../bytes/input.js";
import { PARSE_BLOCK_BYTES, readLineBlocks } from "../bytes/lines.js";
import { parseCount } from "../tables/counts.js";
import { parseCsv } from "../tables/csv.js";
import { firstLines } from "../tables/header.js";
import type { RowBlock } from "../tables/row-block.js";

/** Where the counts stand in a query log that has no header. */
interface CountLayout {
  readonly separator: string;
  readonly countIsFirst: boolean;
}

const HEADER = ["query", "count"];

/** Returns nothing for a log without counts. */
export function findCountLayout(input: Input): CountLayout | undefined {
  const lines = firstLines(input.head);
  const isCsv = input.kind === "delimited";
  for (const separator of ["\t", ";", ",", "|"]) {
    const rows = lines.map((line) => withoutTrailingBlanks(line.replaceAll('"', "").split(separator)));
    const countsAt = (position: number) =>
      rows.flatMap((row) => {
        const cell = row.length > 1 ? (row.at(position) ?? "") : "";
        // Prose has commas too: "march 3, 2026" and "loans under 10,000" are whole queries, with no count.
        const isProse = !isCsv && separator !== "\t" && !/^[1-9]\d*$/.test(cell);
        return (isProse ? undefined : parseCount(cell)) ?? [];
      });
    const first = countsAt(0);
    const last = countsAt(-1);
    const majority = Math.floor(lines.length / 2) + 1;
    const needed = separator === "\t" ? 1 : isCsv ? majority : Math.max(lines.length, 3);
    // Words at the top of a column of counts are a header, whose names are not known.
    const top = rows.find((row) => row.length > 1)?.at(-1) ?? "";
    if (isCsv && last.length > first.length && /\p{L}/u.test(top) && !/\d/.test(top) && !isMissingValue(top))
      return undefined;
    if (last.length >= Math.max(needed, first.length)) return { separator, countIsFirst: false };
    if (first.length < Math.max(needed, majority)) continue;
    // Counts repeat, or are sorted with the largest first. Ids do neither.
    if (new Set(first).size < first.length || first.every((count, i) => i === 0 || count < first[i - 1])) {
      return { separator, countIsFirst: true };
    }
    const advice = 'add a header that names the columns, such as "count" and "query"';
    throw inputError(input, `starts its lines with numbers that may be counts or ids; ${advice}`);
  }
  return undefined;
}

/** Reads a headerless log as a table of `query` and `count`. A line of one cell has no count. */
export async function* readCountedLines(
  input: Input,
  { separator, countIsFirst }: CountLayout,
): AsyncGenerator<RowBlock> {
  const toPair = (row: string[]) => {
    const cells = withoutTrailingBlanks(row);
    if (cells.length === 2) return countIsFirst ? cells.reverse() : cells;
    const count = cells.length > 1 && (countIsFirst ? cells.shift() : cells.pop());
    return [cells.join(separator), count || ""];
  };
  for await (const { rows, lines } of parseCsv(input, readLineBlocks(input, PARSE_BLOCK_BYTES), separator))
    yield { header: HEADER, rows: rows.map(toPair), lines };
}

function withoutTrailingBlanks(cells: string[]): string[] {
  while (cells.length > 0 && cells[cells.length - 1].trim() === "") cells.pop();
  return cells;
}
