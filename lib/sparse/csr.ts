import { roundUp, sharedArray, sharedCopy, sumOf, withRoom } from "../arrays.js";

/** A CSR matrix: row `r` has the postings from `offsets[r]` up to `offsets[r + 1]`. */
export interface SparseMatrix {
  readonly columnCount: number;
  readonly offsets: Uint32Array;
  readonly columns: Uint32Array;
  readonly values: Float32Array;
}

/**
 * A matrix is narrow if a sum for each column fits the first-level cache, and otherwise wide. Only a narrow
 * one may hold dense rows, which SIMD adds whole.
 * A row is dense when it has `denseWidth` values, more than any sparse row can.
 */
export function isNarrow(columnCount: number): boolean {
  return columnCount <= 2048;
}

export function denseWidth(columnCount: number): number {
  return roundUp(columnCount + 1, 16);
}

export function rowCount({ offsets }: { readonly offsets: Uint32Array }): number {
  return offsets.length - 1;
}

export function rowLength({ offsets }: { readonly offsets: Uint32Array }, row: number): number {
  return offsets[row + 1] - offsets[row];
}

/** The value at one place, by a search of its row. */
export function valueAt({ offsets, columns, values }: SparseMatrix, row: number, column: number): number {
  const at = columns.subarray(offsets[row], offsets[row + 1]).indexOf(column);
  return at < 0 ? 0 : values[offsets[row] + at];
}

/** Builds a matrix row by row. */
export class MatrixBuilder {
  private offsets: Uint32Array = new Uint32Array(256);
  private columns: Uint32Array = new Uint32Array(1024);
  private values: Float32Array = new Float32Array(1024);
  private rows = 0;
  private size = 0;

  add(column: number, value: number): void {
    if (this.size === this.columns.length) {
      this.columns = withRoom(this.columns, this.size + 1);
      this.values = withRoom(this.values, this.size + 1);
    }
    this.columns[this.size] = column;
    this.values[this.size++] = value;
  }

  endRow(): void {
    this.offsets = withRoom(this.offsets, this.rows + 2);
    this.offsets[++this.rows] = this.size;
  }

  clear(): void {
    this.rows = 0;
    this.size = 0;
  }

  /** The rows so far, with no copy. Its arrays are longer than they need be, and later rows may overwrite them. */
  view(columnCount: number): SparseMatrix {
    return { columnCount, offsets: this.offsets, columns: this.columns, values: this.values };
  }

  finish(columnCount: number): SparseMatrix {
    return {
      columnCount,
      offsets: sharedCopy(this.offsets, this.rows + 1),
      columns: sharedCopy(this.columns, this.size),
      values: sharedCopy(this.values, this.size),
    };
  }
}

/** Stacks matrices of one width and transposes the stack. In each row of the result, the columns ascend. */
export function transpose(...parts: readonly SparseMatrix[]): SparseMatrix {
  const offsets = sharedArray(Uint32Array, parts[0].columnCount + 1);
  for (const { columns } of parts) for (let at = 0; at < columns.length; at++) offsets[columns[at] + 1]++;
  for (let row = 1; row < offsets.length; row++) offsets[row] += offsets[row - 1];

  const next = offsets.slice();
  const columns = sharedArray(Uint32Array, offsets[offsets.length - 1]);
  const values = sharedArray(Float32Array, columns.length);
  let columnCount = 0;
  for (const part of parts) {
    for (let row = 0; row < rowCount(part); row++, columnCount++) {
      for (let at = part.offsets[row]; at < part.offsets[row + 1]; at++) {
        const to = next[part.columns[at]]++;
        columns[to] = columnCount;
        values[to] = part.values[at];
      }
    }
  }
  return { columnCount, offsets, columns, values };
}

/** Sorts each row of non-negative values in place, largest first and then by column. */
export function sortRowsByValue(matrix: SparseMatrix): SparseMatrix {
  const { offsets, columns, values } = matrix;
  const valueBits = new Uint32Array(values.buffer, values.byteOffset, values.length);
  // Sorting 64-bit keys needs no comparison callback, which makes it several times faster.
  const halves = new Uint32Array(2 * matrix.columnCount);
  const keys = new BigUint64Array(halves.buffer);
  for (let row = 0; row < rowCount(matrix); row++) {
    const start = offsets[row];
    const length = rowLength(matrix, row);
    if (length < 2) continue;
    for (let i = 0; i < length; i++) {
      halves[2 * i] = columns[start + i];
      halves[2 * i + 1] = ~valueBits[start + i];
    }
    keys.subarray(0, length).sort();
    for (let i = 0; i < length; i++) {
      columns[start + i] = halves[2 * i];
      valueBits[start + i] = ~halves[2 * i + 1];
    }
  }
  return matrix;
}

/** Rewrites the rows of a narrow matrix that are full enough as dense ones. */
export function withDenseRows(matrix: SparseMatrix): SparseMatrix {
  const { columnCount, offsets, columns, values } = matrix;
  const dense = new Float32Array(denseWidth(columnCount));
  // Up to 128 values, a dense row pays even if nearly empty: its SIMD adds cost less than a mispredicted loop exit.
  const maxSparse = dense.length / (dense.length <= 128 ? 32 : 4);
  const builder = new MatrixBuilder();
  for (let row = 0; row < rowCount(matrix); row++) {
    if (rowLength(matrix, row) > maxSparse) {
      dense.fill(0);
      for (let at = offsets[row]; at < offsets[row + 1]; at++) dense[columns[at]] = values[at];
      for (let i = 0; i < dense.length; i++) builder.add(i % columnCount, dense[i]);
    } else {
      for (let at = offsets[row]; at < offsets[row + 1]; at++) builder.add(columns[at], values[at]);
    }
    builder.endRow();
  }
  return builder.finish(columnCount);
}

/** Stacks matrices of one width on top of each other. */
export function stack(parts: readonly SparseMatrix[]): SparseMatrix {
  const offsets = sharedArray(Uint32Array, 1 + sumOf(parts, rowCount));
  const size = sumOf(parts, (part) => part.columns.length);
  const columns = sharedArray(Uint32Array, size);
  const values = sharedArray(Float32Array, size);
  let row = 0;
  for (const part of parts) {
    const start = offsets[row];
    columns.set(part.columns, start);
    values.set(part.values, start);
    for (let i = 1; i <= rowCount(part); i++) offsets[++row] = start + part.offsets[i];
  }
  return { columnCount: parts[0].columnCount, offsets, columns, values };
}
