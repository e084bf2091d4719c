import { MatrixBuilder, rowCount, type SparseMatrix } from "./csr.js";
import { TopK } from "./top-k.js";

/** In `inUse`, marks the columns that `addLargest` keeps. */
const CHOSEN = 2;

/** Sums sparse vectors in double precision, at a cost that follows their non-zeros and not their width. */
export class Accumulator {
  readonly sums: Float64Array;
  /** The first `size` entries are the columns in use. */
  readonly columns: Uint32Array;
  size = 0;
  private readonly inUse: Uint8Array;
  private readonly largest = new TopK();

  constructor(columnCount: number) {
    this.sums = new Float64Array(columnCount);
    this.columns = new Uint32Array(columnCount);
    this.inUse = new Uint8Array(columnCount);
  }

  add(column: number, value: number): void {
    if (this.inUse[column] === 0) {
      this.inUse[column] = 1;
      this.columns[this.size++] = column;
    }
    this.sums[column] += value;
  }

  addRow({ offsets, columns, values }: SparseMatrix, row: number, weight: number): void {
    for (let at = offsets[row], end = offsets[row + 1]; at < end; at++)
      this.add(columns[at], weight * values[at]);
  }

  norm(): number {
    let square = 0;
    for (let i = 0; i < this.size; i++) square += this.sums[this.columns[i]] ** 2;
    return Math.sqrt(square);
  }

  /** Ends a row of `builder` with the sums times `scale`, and clears. */
  drainInto(builder: MatrixBuilder, scale = 1): void {
    for (let i = 0; i < this.size; i++) {
      const sum = this.sums[this.columns[i]];
      if (sum !== 0) builder.add(this.columns[i], sum * scale);
    }
    builder.endRow();
    this.clear();
  }

  /** Adds to `builder` the k sums of largest magnitude above `min` in a range of columns, in the order met. */
  addLargest(builder: MatrixBuilder, k: number, min = 0, from = 0, to: number = this.sums.length): void {
    const { sums, columns, largest } = this;
    largest.reset(k);
    for (let i = 0; i < this.size; i++) {
      const magnitude = Math.abs(sums[columns[i]]);
      if (magnitude > min && columns[i] >= from && columns[i] < to) largest.push(i, magnitude);
    }
    for (let i = 0; i < largest.size; i++) this.inUse[columns[largest.ids[i]]] = CHOSEN;
    for (let i = 0; i < this.size; i++) {
      if (this.inUse[columns[i]] !== CHOSEN) continue;
      this.inUse[columns[i]] = 1;
      builder.add(columns[i], sums[columns[i]]);
    }
  }

  clear(): void {
    for (let i = 0; i < this.size; i++) {
      this.sums[this.columns[i]] = 0;
      this.inUse[this.columns[i]] = 0;
    }
    this.size = 0;
  }
}

/** The matrix with no more than the k largest magnitudes of each row. */
export function keepLargest(matrix: SparseMatrix, k: number): SparseMatrix {
  const sum = new Accumulator(matrix.columnCount);
  const builder = new MatrixBuilder();
  for (let row = 0; row < rowCount(matrix); row++) {
    sum.addRow(matrix, row, 1);
    sum.addLargest(builder, k);
    builder.endRow();
    sum.clear();
  }
  return builder.finish(matrix.columnCount);
}

/** The product of two matrices, with at most the `k` largest magnitudes of each row. */
export function multiply(
  left: SparseMatrix,
  right: SparseMatrix,
  k: number = right.columnCount,
): SparseMatrix {
  const sum = new Accumulator(right.columnCount);
  const builder = new MatrixBuilder();
  for (let row = 0; row < rowCount(left); row++) {
    for (let at = left.offsets[row]; at < left.offsets[row + 1]; at++)
      sum.addRow(right, left.columns[at], left.values[at]);
    if (sum.size > k) {
      sum.addLargest(builder, k);
      sum.clear();
    }
    sum.drainInto(builder);
  }
  return builder.finish(right.columnCount);
}
