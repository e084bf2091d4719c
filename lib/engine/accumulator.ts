import { withRoom } from "../arrays.js";
import { MatrixBuilder, rowCount, type SparseMatrix } from "./matrix.js";

/** Sums sparse vectors in double precision, at a cost that follows their size and not their width. */
export class Accumulator {
  readonly sums: Float64Array;
  /** The first `size` entries are the columns in use. */
  readonly columns: Uint32Array;
  size = 0;
  private readonly inUse: Uint8Array;
  private magnitudes: Float64Array = new Float64Array(0);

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

  /** Ends a row of `builder` with the sums whose magnitude is above `least`, times `scale`, and clears. */
  drainInto(builder: MatrixBuilder, scale = 1, least = 0): void {
    for (let i = 0; i < this.size; i++) {
      const sum = this.sums[this.columns[i]];
      if (Math.abs(sum) > least) builder.add(this.columns[i], sum * scale);
    }
    builder.endRow();
    this.clear();
  }

  /** The magnitude that no more than `most` of the sums pass, and at least `least`. */
  cutoff(most: number, least: number): number {
    if (this.size <= most) return least;
    this.magnitudes = withRoom(this.magnitudes, this.size);
    let count = 0;
    for (let i = 0; i < this.size; i++) {
      this.magnitudes[count] = Math.abs(this.sums[this.columns[i]]);
      count += +(this.magnitudes[count] > least);
    }
    return count <= most ? least : this.magnitudes.subarray(0, count).sort()[count - most - 1];
  }

  clear(): void {
    for (let i = 0; i < this.size; i++) {
      this.sums[this.columns[i]] = 0;
      this.inUse[this.columns[i]] = 0;
    }
    this.size = 0;
  }
}

/** The matrix with no more than the `most` largest magnitudes of each row. */
export function keepLargest(matrix: SparseMatrix, most: number): SparseMatrix {
  const sum = new Accumulator(matrix.columnCount);
  const builder = new MatrixBuilder();
  for (let row = 0; row < rowCount(matrix); row++) {
    sum.addRow(matrix, row, 1);
    sum.drainInto(builder, 1, sum.cutoff(most, 0));
  }
  return builder.finish(matrix.columnCount);
}
