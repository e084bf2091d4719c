import { type Input, inputError } from "../../bytes/input.js";
import type { ColumnTest } from "../columns.js";
import { startsWithHeader } from "../header.js";
import type { RowBlock } from "../row-block.js";
import { type Candidate, chooseTables, countKnown, FEW_ROWS } from "./choose-tables.js";

/** Other files, such as images and PDFs, are not opened. */
const TABLE_NAME = /\.(csv|tsv|tab|txt|json|jsonl|ndjson|xml|parquet|xlsx)(\.gz)?$/i;

/** Streams the table that holds the data, from a zip archive of several files. */
export async function* readZippedTables(
  input: Input,
  isKnown: ColumnTest,
  readTable: (member: Input, isKnown: ColumnTest) => AsyncIterable<RowBlock>,
): AsyncGenerator<RowBlock> {
  async function* sample(member: Input): AsyncGenerator<Omit<Candidate, "name">> {
    if (member.kind === "text" && !startsWithHeader(member.head, isKnown)) return;
    let top = { header: [] as readonly string[], rows: 0, hasTitle: false };
    for await (const { header, rows, lines } of readTable(member, isKnown)) {
      top = { header, rows: top.rows + rows.length, hasTitle: top.rows === 0 ? lines[0] > 2 : top.hasTitle };
      if (top.rows > FEW_ROWS) break;
    }
    if (top.header.length > 0) yield top;
  }

  const tables: Candidate[] = [];
  const others: string[] = [];
  const members = input.members ?? new Map<string, never>();
  for (const [name, withMember] of members) {
    const count = tables.length;
    if (TABLE_NAME.test(name))
      for await (const top of withMember(sample, { isQuiet: true })) tables.push({ name, ...top });
    if (tables.length === count) others.push(name);
  }
  if (!tables.some((table) => countKnown(table, isKnown) > 0))
    throw inputError(
      input,
      "is neither an xlsx workbook nor a zip of tables with known columns; unpack it first",
    );
  for (const { name } of chooseTables(input, tables, isKnown, { noun: "file", others }))
    yield* members.get(name)?.((member) => readTable(member, isKnown)) ?? [];
}
