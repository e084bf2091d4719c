import { ByteWriter, ParquetWriter, schemaFromColumnData } from "hyparquet-writer";
import type { Output } from "../output.js";
import type { Cell, Column, TablePart } from "../table.js";
import type { Encoder } from "./encoder.js";

const TYPES = { text: "STRING", integer: "INT64", decimal: "DOUBLE" } as const;
/** A row group is held until it has about this many bytes. */
const GROUP_BYTES = 8 * 2 ** 20;

/** Parquet with Snappy compression, a row group at a time. */
export function parquetEncoder(output: Output): Encoder<TablePart> {
  const bytes = new ByteWriter();
  let file: { writer: ParquetWriter; columns: readonly Column[] } | undefined;
  let rows: (readonly Cell[])[] = [];
  let size = 0;

  const columnsOf = (columns: readonly Column[]) =>
    columns.map(({ name, type }, at) => ({
      name,
      type: TYPES[type],
      data: rows.map((row) => toValue(row[at], type)),
    }));
  const open = (columns: readonly Column[] = []) => {
    const schema = schemaFromColumnData({ columnData: columnsOf(columns) });
    return { writer: new ParquetWriter({ writer: bytes, schema }), columns };
  };

  async function flush(isLast: boolean): Promise<void> {
    file ??= open();
    await file.writer.write({ columnData: columnsOf(file.columns), rowGroupSize: rows.length });
    rows = [];
    size = 0;
    if (isLast) await file.writer.finish();
    await output.write(bytes.getBytes());
    // Empties the buffer, as the library's own file writer does. Its `offset` goes on counting.
    bytes.index = 0;
  }

  return {
    async write(part) {
      file ??= open(part.columns);
      for (const row of part.rows) {
        rows.push(row);
        for (const cell of row) size += 8 + (typeof cell === "string" ? cell.length : 0);
        if (size >= GROUP_BYTES) await flush(false);
      }
    },
    end: () => flush(true),
  };
}

function toValue(cell: Cell, type: Column["type"]): Cell | bigint {
  if (cell === null || type === "decimal") return cell;
  return type === "integer" ? BigInt(cell) : String(cell);
}
