/** Consecutive rows as they stand in a sheet or a CSV file, with any titles, header and blank rows. */
export interface RawRows {
  readonly rows: string[][];
  /** For messages: the line on which each row starts, or on which a JSON record ends. */
  readonly lines: number[];
}

/** Consecutive data rows, each as wide as the header. The parser of every format yields these. */
export interface RowBlock extends RawRows {
  /** The same array from block to block, until a JSON or XML record brings a new field. */
  readonly header: readonly string[];
  /** Present if the rows are records, as those of JSON are: the columns that each one has. */
  readonly fields?: number[][];
}

/** Joins consecutive blocks under the header of the second, which may have grown. */
export function joinBlocks(first: RowBlock, { header, rows, lines, fields }: RowBlock): RowBlock {
  return {
    header,
    rows: first.rows.map((row) => resize(row, header.length)).concat(rows),
    lines: first.lines.concat(lines),
    fields: fields && first.fields?.concat(fields),
  };
}

/** Calls `keep` once for each row, in order. */
export function filterRows(
  { rows, lines }: RawRows,
  keep: (row: string[], line: number) => boolean,
): RawRows {
  const isKept = rows.map((row, i) => keep(row, lines[i]));
  if (!isKept.includes(false)) return { rows, lines };
  return { rows: rows.filter((_, i) => isKept[i]), lines: lines.filter((_, i) => isKept[i]) };
}

/** Pads a row with empty cells, or cuts it, in place. */
export function resize(row: string[], width: number): string[] {
  while (row.length < width) row.push("");
  if (row.length > width) row.length = width;
  return row;
}
