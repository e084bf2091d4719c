import { AdtopicError } from "../errors.js";
import { type Input, quote, type ReadOptions, withInput } from "./input.js";
import { isJsonLines, readJsonLines } from "./json-lines.js";
import { columnKey, type KnowsColumn, type RowBlock } from "./rows.js";
import type { Source } from "./source.js";

/** Reads any kind of table. Each kind's library is loaded only when it is needed. */
export async function* readRows(input: Input, knows: KnowsColumn): AsyncGenerator<RowBlock> {
  switch (input.kind) {
    case "json":
      if (isJsonLines(input)) return yield* readJsonLines(input);
      return yield* (await import("./json-document.js")).readJsonDocument(input);
    case "xml":
      return yield* (await import("./feed.js")).readFeed(input);
    case "xlsx":
      return yield* (await import("./workbook.js")).readWorkbook(input, knows);
    case "tar":
      throw new AdtopicError("BAD_INPUT", `${input.name} is a tar archive; unpack it first`);
    default:
      return yield* (await import("./delimited.js")).readDelimited(input, knows);
  }
}

/** Works out what to do with a table's columns, once for each header. Blocks with no header are skipped. */
export async function* withPlan<Plan>(
  blocks: AsyncIterable<RowBlock>,
  makePlan: (header: readonly string[]) => Plan,
): AsyncGenerator<[RowBlock, Plan]> {
  let current: { header: readonly string[]; plan: Plan } | undefined;
  for await (const block of blocks) {
    const { header } = block;
    if (header.length === 0 && block.rows.length === 0) continue;
    if (current?.header !== header) current = { header, plan: makePlan(header) };
    yield [block, current.plan];
  }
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

export function knowsNames(names: readonly string[]): KnowsColumn {
  const keys = new Set(names.map(columnKey));
  return (key) => keys.has(key);
}

export interface TableColumn {
  /** The names that the column goes by, best first. Case, spacing and punctuation do not matter. */
  readonly names: readonly string[];
  /** A missing optional column reads as empty cells. */
  readonly optional?: boolean;
}

/** Reads the named columns of any kind of table, as trimmed text, with each row's line for messages. */
export function readTable<Field extends string>(
  source: Source,
  columns: Record<Field, TableColumn>,
  options: ReadOptions = {},
): AsyncIterable<{ line: number; values: Record<Field, string> }> {
  const wanted = Object.entries<TableColumn>(columns);
  return withInput(source, options, async function* (input) {
    const blocks = readRows(input, knowsNames(wanted.flatMap(([, { names }]) => names)));
    const locate = (header: readonly string[]) =>
      wanted.map(([, { names, optional }]) =>
        optional ? findColumn(header, names) : requireColumn(input, header, names),
      );
    for await (const [{ rows, lines }, positions] of withPlan(blocks, locate)) {
      for (const [i, row] of rows.entries()) {
        const values = wanted.map(([field], k) => [field, row[positions[k]]?.trim() ?? ""]);
        yield { line: lines[i], values: Object.fromEntries(values) };
      }
    }
  });
}
