/** Consecutive rows of a table. */
export interface RowBlock {
  /** The same array from block to block, until a JSON or XML record brings a new field. */
  readonly header: readonly string[];
  /** Each row is as wide as the header. */
  readonly rows: string[][];
  /** For messages: the line on which each row starts, or where a JSON record ends. */
  readonly lines: number[];
  /** Whether more rows follow without a wait, so that they may join these in a batch. */
  readonly hasMore?: boolean;
}

/** Tells a header from the title rows above it: whether a reader knows this `columnKey`. */
export type KnowsColumn = (key: string) => boolean;

/** Is offered whole lines of CSV, or with no separator of JSON. If it takes them, an empty block follows. */
export type Shortcut = (lines: Buffer, separator?: string) => boolean;

/** A column's name without letter case, spacing, punctuation or Merchant Center's `g:`. */
export function columnKey(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^\s*g:|[^\p{L}\p{N}]/gu, "");
}

/** Whether a cell holds nothing, or the dashes that Google Ads writes for nothing. */
export function isEmptyCell(cell: string): boolean {
  return (
    cell === "" || ((cell.charCodeAt(0) <= 0x2d || cell.charCodeAt(0) === 0xa0) && /^\s*(--\s*)?$/.test(cell))
  );
}

export function idIn(cell: string): string | undefined {
  const id = cell.trim();
  return isEmptyCell(id) ? undefined : id;
}

export function isBlankRow(row: readonly string[]): boolean {
  for (const cell of row) {
    if (cell !== "" && ((cell.charCodeAt(0) > 0x20 && cell.charCodeAt(0) < 0x7f) || cell.trim() !== ""))
      return false;
  }
  return true;
}

/** The items of a cell that holds a JSON list. */
export function parseList(cell: string): unknown[] | undefined {
  if (!/^\[\s*([[{"\]]|\d+\s*[,\]])/.test(cell)) return undefined;
  try {
    return JSON.parse(cell);
  } catch {
    return undefined;
  }
}

/** Names pasted from a web page bring no-break spaces, which would make two categories of one. */
export function withPlainSpaces(name: string): string {
  return name.replaceAll("\u00a0", " ");
}
