import { sharedArray, sumOf } from "../arrays.js";
import { denseWidth, isNarrow, rowCount, rowLength, type SparseMatrix } from "./csr.js";

/**
 * A CSR matrix in half the bytes, whose values are whole multiples of `scale`. A cell of a sparse row has
 * its column in the low `columnBits` and its value above. A cell of a dense row is two 16-bit values.
 */
export interface PackedMatrix {
  readonly columnCount: number;
  readonly offsets: Uint32Array;
  readonly cells: Int32Array;
  readonly scale: number;
}

/** Dense rows are quicker to add, so a row may grow up to 2× to be dense, or 3.3× if that is at most 1 KiB. */
function isWorthDense(length: number, cells: number): boolean {
  return length > (cells <= 256 ? 0.3 : 0.5) * cells;
}

export function columnBits(columnCount: number): number {
  return 32 - Math.clz32(columnCount);
}

function denseValues({ cells }: Pick<PackedMatrix, "cells">): Int16Array {
  return new Int16Array(cells.buffer, cells.byteOffset, 2 * cells.length);
}

/** How many cells a dense row has, or NaN for a matrix that is too wide to have any. */
export function denseCells(columnCount: number): number {
  return isNarrow(columnCount) ? denseWidth(columnCount) / 2 : Number.NaN;
}

/** Stacks matrices of one width on top of each other, packed. */
export function pack(...parts: readonly SparseMatrix[]): PackedMatrix {
  const { columnCount } = parts[0];
  const bits = columnBits(columnCount);
  const dense = denseCells(columnCount);
  const offsets = sharedArray(Uint32Array, 1 + sumOf(parts, rowCount));
  let largest = 0;
  let row = 0;
  for (const part of parts) {
    for (let at = 0; at < part.values.length; at++) largest = Math.max(largest, Math.abs(part.values[at]));
    for (let i = 0; i < rowCount(part); i++, row++) {
      offsets[row + 1] =
        offsets[row] + (isWorthDense(rowLength(part, i), dense) ? dense : rowLength(part, i));
    }
  }

  const scale = Math.fround((largest || 1) / (2 ** Math.min(15, 31 - bits) - 1));
  const cells = sharedArray(Int32Array, offsets[row]);
  const shorts = denseValues({ cells });
  row = 0;
  for (const part of parts) {
    for (let i = 0; i < rowCount(part); i++, row++) {
      const isDense = rowLength({ offsets }, row) === dense;
      for (let at = part.offsets[i], to = offsets[row]; at < part.offsets[i + 1]; at++) {
        const value = Math.round(part.values[at] / scale);
        if (isDense) shorts[2 * to + part.columns[at]] = value;
        else cells[to++] = (value << bits) | part.columns[at];
      }
    }
  }
  return { columnCount, offsets, cells, scale };
}

export function packedValueAt(matrix: PackedMatrix, row: number, column: number): number {
  const { columnCount, offsets, cells, scale } = matrix;
  if (rowLength(matrix, row) === denseCells(columnCount)) {
    return scale * denseValues(matrix)[2 * offsets[row] + column];
  }
  const bits = columnBits(columnCount);
  const mask = (1 << bits) - 1;
  for (let at = offsets[row], end = offsets[row + 1]; at < end; at++)
    if ((cells[at] & mask) === column) return scale * (cells[at] >> bits);
  return 0;
}
