import { crc32 } from "node:zlib";
import type { ColumnMetaData, PageHeader } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import type { PageLocation } from "hyparquet/src/types.js";
import { quote } from "../../bytes/input.js";
import type { RandomAccess } from "../../bytes/random-access.js";

/** A header is a few bytes, unless its statistics hold long values. */
const USUAL_HEADER_BYTES = 1024;
const MAX_HEADER_BYTES = 16 * 2 ** 20;

/**
 * Finds the data pages of one column in a row group, so that a slice of its rows can be read alone. A list's pages
 * need not start with a row, and give `undefined`. Sizes, counts and any checksums are checked here: hyparquet trusts
 * them, and never ends on a page without a size.
 */
export async function locatePages(
  file: RandomAccess,
  column: ColumnMetaData,
  rows: number,
): Promise<PageLocation[] | undefined> {
  const damage = (problem: string) =>
    new Error(`the column ${quote(column.path_in_schema.join("."))} ${problem}`);
  const start = Number(column.dictionary_page_offset || column.data_page_offset);
  const end = start + Number(column.total_compressed_size);
  const pages: PageLocation[] = [];
  let values = 0;
  for (let offset = start; offset < end; ) {
    const { header, length } = await readHeader(file, offset, end, USUAL_HEADER_BYTES).catch(() =>
      readHeader(file, offset, end, MAX_HEADER_BYTES),
    );
    const { compressed_page_size: size, uncompressed_page_size: unpacked, crc } = header;
    const isDictionary = header.type === "DICTIONARY_PAGE";
    const content = header.type === "DATA_PAGE" ? header.data_page_header : header.data_page_header_v2;
    const count = (isDictionary ? header.dictionary_page_header : content)?.num_values;
    const next = offset + length + size;
    if (!isWithin(size, end - offset - length) || !isWithin(unpacked, column.total_uncompressed_size))
      throw damage("has a page of a wrong size");
    // A dictionary's values take a bit or more each.
    if (!isWithin(count, isDictionary ? unpacked * 8 : Number(column.num_values) - values))
      throw damage("has a page with a wrong number of values");
    if (crc !== undefined && crc32(await file.read(offset + length, next)) !== crc >>> 0)
      throw damage("has a page with a wrong checksum");
    if (!isDictionary) {
      pages.push({
        offset: BigInt(offset),
        compressed_page_size: next - offset,
        first_row_index: BigInt(values),
      });
      values += count;
    }
    offset = next;
  }
  if (values !== Number(column.num_values)) throw damage("lacks values");
  return values === rows ? pages : undefined;
}

function isWithin(value: unknown, most: number | bigint): value is number {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) <= most;
}

async function readHeader(
  file: RandomAccess,
  start: number,
  end: number,
  maxBytes: number,
): Promise<{ header: PageHeader; length: number }> {
  const { buffer } = await file.read(start, Math.min(end, start + maxBytes));
  const reader = { view: new DataView(buffer), offset: 0 };
  return { header: parquetHeader(reader), length: reader.offset };
}
