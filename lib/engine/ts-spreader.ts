import { withRoom } from "../arrays.js";
import { denseWidth, isNarrow, type SparseMatrix } from "./matrix.js";
import { columnBits, denseCells, denseValues, type PackedMatrix } from "./packed-matrix.js";
import type { Queries } from "./queries.js";
import { addFloats, addShorts, largestMagnitude } from "./ts-kernels.js";

const { fround } = Math;

/** Adds a query's rows of one matrix into `sums`, which the caller clears again. */
export class TsSpreader {
  readonly sums: Float32Array;
  readonly narrow: boolean;
  /** A wide matrix lists the columns that the query reached… */
  touched: Uint32Array = new Uint32Array(1024);
  touchedCount = 0;
  /** …and may have left postings out. */
  pruned = false;
  private readonly bits: number;
  private readonly denseLength: number;
  private readonly shorts: Int16Array;

  constructor(private readonly matrix: SparseMatrix | PackedMatrix) {
    const { columnCount } = matrix;
    this.bits = columnBits(columnCount);
    this.sums = new Float32Array(Math.max(16, 2 ** this.bits));
    this.narrow = isNarrow(columnCount);
    this.denseLength = "cells" in matrix ? denseCells(columnCount) : denseWidth(columnCount);
    this.shorts = "cells" in matrix ? denseValues(matrix) : new Int16Array(0);
  }

  spread({ rows, weights }: Queries, from: number, to: number, depth: number): void {
    const { matrix, narrow } = this;
    const postingsPerWeight = depth > 0 && !narrow ? depth / largestMagnitude(weights, from, to) : 0;
    this.touchedCount = 0;
    this.pruned = false;
    for (let i = from; i < to; i++) {
      const start = matrix.offsets[rows[i]];
      let size = matrix.offsets[rows[i] + 1] - start;
      if (postingsPerWeight > 0) {
        const allowed = Math.ceil(postingsPerWeight * Math.abs(weights[i]));
        this.pruned ||= allowed < size;
        size = Math.min(size, allowed);
      }
      if (!narrow) this.touched = withRoom(this.touched, this.touchedCount + size);
      if ("cells" in matrix) this.addPacked(matrix, start, size, fround(weights[i] * matrix.scale));
      else this.addSparse(matrix, start, size, weights[i]);
    }
  }

  private addPacked({ cells }: PackedMatrix, start: number, size: number, weight: number): void {
    const { sums, bits, touched } = this;
    const mask = (1 << bits) - 1;
    if (!this.narrow) {
      let count = this.touchedCount;
      for (let at = start; at < start + size; at++) {
        const column = cells[at] & mask;
        touched[count] = column;
        count += +(sums[column] === 0);
        sums[column] += fround(weight * (cells[at] >> bits));
      }
      this.touchedCount = count;
    } else if (size === this.denseLength) {
      addShorts(sums, this.shorts, 2 * start, 2 * size, weight);
    } else {
      for (let at = start; at < start + size; at++)
        sums[cells[at] & mask] += fround(weight * (cells[at] >> bits));
    }
  }

  private addSparse({ columns, values }: SparseMatrix, start: number, size: number, weight: number): void {
    const { sums, touched } = this;
    if (!this.narrow) {
      let count = this.touchedCount;
      for (let at = start; at < start + size; at++) {
        const column = columns[at];
        touched[count] = column;
        count += +(sums[column] === 0);
        sums[column] += fround(weight * values[at]);
      }
      this.touchedCount = count;
    } else if (size === this.denseLength) {
      addFloats(sums, values, start, size, weight);
    } else {
      for (let at = start; at < start + size; at++) sums[columns[at]] += fround(weight * values[at]);
    }
  }
}
