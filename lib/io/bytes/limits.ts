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
/** A workbook or other zip file is read whole, so its unpacked size is limited too. */
export const MAX_ZIP_BYTES = 512 * MIB;
export const MAX_SHEET_CELLS = 50_000_000;

export function mebibytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}

/** `place` names the file and the line or record. */
export function rowTooLong(place: string): AdtopicError {
  return new AdtopicError("LIMIT_EXCEEDED", `${place}: a row may hold at most ${mebibytes(MAX_ROW_BYTES)}`);
}

export function nestedTooDeep(place: string): AdtopicError {
  return new AdtopicError("LIMIT_EXCEEDED", `${place}: nested more than ${MAX_DEPTH} levels deep`);
}
