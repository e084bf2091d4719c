import { AdtopicError } from "../../errors.js";

const MIB = 2 ** 20;

/** The longest line, table row, JSON record or XML item. */
export const MAX_ROW_BYTES = 4 * MIB;
export const MAX_COLUMNS = 2000;
/** The deepest JSON value, XML element or category. */
export const MAX_DEPTH = 64;
/** Compressed input may grow by this factor, once it is past `EXPANSION_ALLOWANCE`. */
export const MAX_EXPANSION = 500;
export const EXPANSION_ALLOWANCE = 256 * MIB;
/** The unpacked size of a workbook or other zip file. */
export const MAX_ZIP_BYTES = 4096 * MIB;
/** The size of a zip, xlsx or Parquet file that cannot be read in place, as from a pipe. */
export const MAX_HELD_BYTES = 512 * MIB;
/** The decoded size of a Parquet row group. */
export const MAX_GROUP_BYTES = 4096 * MIB;
export const MAX_SHEET_CELLS = 200_000_000;
export const MAX_SHARED_STRINGS = 50_000_000;

export function mebibytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}

export function limitError(message: string): AdtopicError {
  return new AdtopicError("LIMIT_EXCEEDED", message);
}

export function rowTooLong({ name }: { name: string }, line: number): AdtopicError {
  return limitError(`${name}, line ${line}: a row may hold at most ${mebibytes(MAX_ROW_BYTES)}`);
}

export function nestedTooDeep({ name }: { name: string }, line: number): AdtopicError {
  return limitError(`${name}, line ${line}: nested more than ${MAX_DEPTH} levels deep`);
}
