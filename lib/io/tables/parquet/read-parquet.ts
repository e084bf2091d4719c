import {
  type AsyncBuffer,
  type ColumnMetaData,
  type FileMetaData,
  parquetMetadataAsync,
  parquetScan,
  parquetSchema,
  type RowGroup,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { sumOf } from "../../../arrays.js";
import { type Input, inputError, quote } from "../../bytes/input.js";
import { limitError, MAX_GROUP_BYTES, MAX_ROW_BYTES, mebibytes, rowTooLong } from "../../bytes/limits.js";
import { PARSE_BLOCK_BYTES } from "../../bytes/lines.js";
import type { RandomAccess } from "../../bytes/random-access.js";
import { damagedError } from "../../bytes/source.js";
import { RecordFlattener } from "../flatten-records.js";
import type { RowBlock } from "../row-block.js";
import { locatePages } from "./pages.js";
import { converterOf } from "./values.js";

/** A large row group is decoded in slices of about this size. */
const SLICE_BYTES = 4 * 2 ** 20;
/** Each slice decodes the dictionaries and the columns of lists anew, so their number is bounded. */
const MAX_SLICES = 64;
/** What a decoded value takes beside its text. */
const VALUE_BYTES = 16;

/** Streams the rows as the same records in JSON Lines would give them. A row's line is its number. */
export async function* readParquet(input: Input): AsyncGenerator<RowBlock> {
  const { size, read } = input.bytes as RandomAccess;
  const file: AsyncBuffer = {
    byteLength: size,
    slice: async (start, end = size) => (await read(start, end)).buffer,
  };
  const table = new RecordFlattener(input);
  let line = 0;
  let blockSize = 0;
  try {
    const metadata = await parquetMetadataAsync(file, { geoparquet: false });
    const fields = parquetSchema(metadata).children;
    const names = fields.map(({ element }) => element.name);
    const converters = fields.map(converterOf);
    for (const group of metadata.row_groups) {
      for await (const columns of readGroup(input, file, metadata, group, names)) {
        for (let row = 0; row < columns[0].length; row++) {
          const values = columns.map((column, at) => converters[at](column[row]));
          const rowSize = sumOf(values, sizeOf);
          if (rowSize > MAX_ROW_BYTES) throw rowTooLong(input, line + 1);
          table.add(
            Object.fromEntries(values.map((value, at) => [names[at], value])),
            line + 1,
            line === 0 ? names : undefined,
          );
          line++;
          blockSize += rowSize;
          if (blockSize < PARSE_BLOCK_BYTES) continue;
          blockSize = 0;
          yield table.take();
        }
      }
    }
    if (line !== Number(metadata.num_rows)) throw new Error(`it has ${line} of ${metadata.num_rows} rows`);
  } catch (cause) {
    throw damagedError(input.name, "or unsupported Parquet file", cause);
  }
  yield table.take();
}

/** Yields slices of a row group's columns. */
async function* readGroup(
  input: Input,
  file: AsyncBuffer,
  metadata: FileMetaData,
  group: RowGroup,
  names: readonly string[],
): AsyncGenerator<ArrayLike<unknown>[]> {
  const rows = Number(group.num_rows);
  if (rows === 0) return;
  const bytes = sumOf(
    group.columns,
    ({ meta_data }) =>
      Number(meta_data?.total_uncompressed_size) +
      VALUE_BYTES * Math.max(rows, Number(meta_data?.num_values)),
  );
  if (bytes > MAX_GROUP_BYTES) {
    const problem = `has a row group that unpacks to more than ${mebibytes(MAX_GROUP_BYTES)}`;
    throw limitError(`${input.name} ${problem}; write it with smaller row groups`);
  }
  const step = Math.ceil(rows / Math.min(MAX_SLICES, Math.ceil(bytes / SLICE_BYTES)));
  const pages = [];
  for (const { meta_data } of group.columns) {
    const column = meta_data as ColumnMetaData;
    pages.push([
      column.path_in_schema.join("."),
      await locatePages(input.bytes as RandomAccess, column, rows),
    ]);
  }
  if (new Set(pages.map(([name]) => name)).size < pages.length)
    throw inputError(input, "has two columns of one name");
  const options = {
    file,
    // Given only this group, as planning takes time for each.
    metadata: { ...metadata, row_groups: [group], num_rows: group.num_rows },
    compressors,
    utf8: false,
    // In place of the file's own index of pages, which most writers leave out.
    useOffsetIndex: false,
    pageLocationsByGroup: [Object.fromEntries(pages)],
  };
  const scan = await parquetScan(options);
  for (let rowStart = 0; rowStart < rows; rowStart += step) {
    const rowEnd = Math.min(rows, rowStart + step);
    const columns = [];
    for (const column of names) {
      const values = await scan.readColumn({ column, rowStart, rowEnd });
      if (values.length !== rowEnd - rowStart) throw new Error(`the column ${quote(column)} lacks rows`);
      columns.push(values);
    }
    yield columns;
  }
}

/** About the length of a value's text. */
function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length + 1;
  return typeof value === "object" && value !== null ? 1 + sumOf(Object.values(value), sizeOf) : 1;
}
