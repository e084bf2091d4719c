import { withRoom } from "../arrays.js";
import { MatrixBuilder, rowCount, type SparseMatrix } from "./csr.js";

/** Sums sparse vectors in double precision, at a cost that follows their size and not their width. */
export class Accumulator {
  readonly sums: Float64Array;
  /** The first `size` entries are the columns in use. */
  readonly columns: Uint32Array;
  size = 0;
  private readonly inUse: Uint8Array;
  private passed: Uint32Array = new Uint32Array(0);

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

  /** Adds to `builder` the `most` largest sums of a range of columns whose magnitude is above `least`. */
  addLargest(builder: MatrixBuilder, most: number, least = 0, from = 0, to: number = this.sums.length): void {
    const { sums, columns } = this;
    this.passed = withRoom(this.passed, this.size);
    const { passed } = this;
    let count = 0;
    for (let i = 0; i < this.size; i++) {
      const column = columns[i];
      passed[count] = column;
      count += +(Math.abs(sums[column]) > least) & +(column >= from) & +(column < to);
    }
    let cutoff = least;
    if (count > most) {
      const magnitudes = new Float64Array(count);
      for (let i = 0; i < count; i++) magnitudes[i] = Math.abs(sums[passed[i]]);
      cutoff = magnitudes.sort()[count - most];
    }
    // Those above the cutoff, then those on it while there is room.
    let room = most;
    for (let i = 0; i < count; i++) room -= +(Math.abs(sums[passed[i]]) > cutoff);
    for (let i = 0; i < count; i++) {
      const magnitude = Math.abs(sums[passed[i]]);
      if (magnitude > cutoff || (magnitude === cutoff && room-- > 0)) builder.add(passed[i], sums[passed[i]]);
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

/** The matrix with no more than the `most` largest magnitudes of each row. */
export function keepLargest(matrix: SparseMatrix, most: number): SparseMatrix {
  const sum = new Accumulator(matrix.columnCount);
  const builder = new MatrixBuilder();
  for (let row = 0; row < rowCount(matrix); row++) {
    sum.addRow(matrix, row, 1);
    sum.addLargest(builder, most);
    builder.endRow();
    sum.clear();
  }
  return builder.finish(matrix.columnCount);
}
