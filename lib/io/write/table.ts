/** The formats that hold typed cells, and not text. */
export const BINARY_FORMATS = ["parquet", "xlsx"] as const;
export type BinaryFormat = (typeof BINARY_FORMATS)[number];

export function isBinaryFormat(format: unknown): format is BinaryFormat {
  return BINARY_FORMATS.includes(format as BinaryFormat);
}

export interface Column {
  readonly name: string;
  readonly type: "text" | "integer" | "decimal";
}

/** `null` is an empty cell. */
export type Cell = string | number | null;

/** Consecutive rows for a binary format. */
export interface TablePart {
  /** Only those of an output's first part count. */
  readonly columns?: readonly Column[];
  readonly rows: readonly (readonly Cell[])[];
}

/** What is written at once: text or its bytes, or for a binary format, rows. */
export type Printable = string | Uint8Array | TablePart;
