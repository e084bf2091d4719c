import { AdtopicError } from "../../errors.js";
import { type Input, type ReadOptions, withInput } from "../bytes/input.js";
import type { Source } from "../bytes/source.js";
import type { KnowsColumn, RowBlock, Shortcut } from "./cells.js";
import { findColumn, knowsNames, requireColumn } from "./columns.js";
import { isJsonLines, readJsonLines } from "./json-lines.js";

/** Reads any kind of table. Each kind's library is loaded only when it is needed. */
export async function* readRows(
  input: Input,
  knows: KnowsColumn,
  shortcut?: Shortcut,
): AsyncGenerator<RowBlock> {
  switch (input.kind) {
    case "json":
      if (isJsonLines(input)) return yield* readJsonLines(input, shortcut);
      return yield* (await import("./json.js")).readJsonDocument(input);
    case "xml":
      return yield* (await import("./feed.js")).readFeed(input);
    case "xlsx":
      return yield* (await import("./xlsx.js")).readWorkbook(input, knows);
    case "tar":
      throw new AdtopicError("BAD_INPUT", `${input.name} is a tar archive; unpack it first`);
    default:
      return yield* (await import("./csv.js")).readDelimited(input, knows, shortcut);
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
