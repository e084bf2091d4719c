import { type Input, inputError } from "../bytes/input.js";
import type { ColumnTest } from "./columns.js";
import { isJsonLines, readJsonLines } from "./json/lines.js";
import type { RowBlock } from "./row-block.js";

/** Reads a table in any format, whose parser is loaded on demand. `isKnown` finds the header by its names. */
export async function* readTable(input: Input, isKnown: ColumnTest): AsyncGenerator<RowBlock> {
  switch (input.kind) {
    case "json":
      if (isJsonLines(input)) return yield* readJsonLines(input, isKnown);
      return yield* (await import("./json/document.js")).readJsonDocument(input, isKnown);
    case "xml":
      return yield* (await import("./feed.js")).readFeed(input);
    case "xlsx":
      return yield* (await import("./workbook/read-workbook.js")).readWorkbook(input, isKnown);
    case "parquet":
      return yield* (await import("./parquet/read-parquet.js")).readParquet(input);
    case "zip":
      return yield* (await import("./several/zipped-tables.js")).readZippedTables(input, isKnown, readTable);
    case "tar":
      throw inputError(input, "is a tar archive; unpack it first");
    default:
      return yield* (await import("./csv.js")).readCsv(input, isKnown);
  }
}

/** Pairs each block with what `findColumns` returns for its header. It is called once for each header. */
export async function* withColumns<Columns>(
  blocks: AsyncIterable<RowBlock>,
  findColumns: (header: readonly string[]) => Columns,
): AsyncGenerator<[RowBlock, Columns]> {
  let current: { header: readonly string[]; columns: Columns } | undefined;
  for await (const block of blocks) {
    const { header } = block;
    if (header.length === 0 && block.rows.length === 0) continue;
    if (current?.header !== header) current = { header, columns: findColumns(header) };
    yield [block, current.columns];
  }
}
