import { withRoom } from "../../arrays.js";
import { denseWidth, isNarrow, type SparseMatrix } from "../../sparse/csr.js";
import { columnBits, denseCells, type PackedMatrix } from "../../sparse/packed-csr.js";
import type { Queries } from "../../sparse/queries.js";
import { addFloats, addShorts, largestMagnitude, WeightedRows } from "./kernels.js";
import { createScored, type Scored } from "./top-k.js";

const { fround } = Math;

/** Adds up a query's rows of one matrix. Its twin is native/accumulator.cc. */
export class TsAccumulator {
  readonly narrow: boolean;
  readonly groupSums: Float32Array;
  /** Whether `postingBudget` left any postings out. */
  pruned = false;
  /** For a wide matrix, all zero between queries. */
  private readonly sums: Float32Array;
  private readonly every: Scored;
  private readonly reached: Scored;
  private readonly denseRows = new WeightedRows();
  private readonly packed?: PackedMatrix;
  private readonly sparse?: SparseMatrix;
  private readonly bits: number;

  /** Columns past `ranked` are groups, whose sums are kept apart. */
  constructor(
    private readonly matrix: SparseMatrix | PackedMatrix,
    private readonly ranked: number,
  ) {
    if ("cells" in matrix) this.packed = matrix;
    else this.sparse = matrix;
    this.narrow = isNarrow(matrix.columnCount);
    this.bits = columnBits(matrix.columnCount);
    this.sums = new Float32Array(Math.max(16, 2 ** this.bits));
    this.groupSums = new Float32Array(matrix.columnCount - ranked);
    this.reached = createScored(1024);
    const columns = new Uint32Array(ranked).map((_, column) => column);
    this.every = { columns, scores: this.narrow ? this.sums : new Float32Array(ranked), size: ranked };
  }

  /** Gives every ranked column of a narrow matrix, and of a wide one those that the query reached. */
  accumulate(queries: Queries, from: number, to: number, postingBudget: number): Scored {
    return this.narrow
      ? this.accumulateNarrow(queries, from, to)
      : this.accumulateWide(queries, from, to, postingBudget);
  }

  /** For a full scan: the sums of a wide matrix, with a 0 for every ranked column that the query did not reach. */
  widen({ columns, scores, size }: Scored): Scored {
    this.every.scores.fill(0);
    for (let i = 0; i < size; i++) this.every.scores[columns[i]] = scores[i];
    return this.every;
  }

  /** Sparse rows first, then the dense ones together. */
  private accumulateNarrow({ rows, weights }: Queries, from: number, to: number): Scored {
    const { sums, denseRows, packed, sparse, bits } = this;
    const { offsets, columnCount } = this.matrix;
    const width = denseWidth(columnCount);
    const denseSize = packed ? denseCells(columnCount) : width;
    const mask = (1 << bits) - 1;
    sums.fill(0, 0, width);
    denseRows.reset(to - from);
    for (let i = from; i < to; i++) {
      const start = offsets[rows[i]];
      const end = offsets[rows[i] + 1];
      const weight = fround(weights[i] * (packed?.scale ?? 1));
      if (end - start === denseSize) {
        denseRows.add(start, weight);
      } else if (packed) {
        const { cells } = packed;
        for (let at = start; at < end; at++) sums[cells[at] & mask] += fround(weight * (cells[at] >> bits));
      } else if (sparse) {
        const { columns, values } = sparse;
        for (let at = start; at < end; at++) sums[columns[at]] += fround(weight * values[at]);
      }
    }
    if (packed) addShorts(sums, packed.cells, denseRows, width);
    if (sparse) addFloats(sums, sparse.values, denseRows, width);
    this.setGroupsAside();
    return this.every;
  }

  private accumulateWide(
    { rows, weights }: Queries,
    from: number,
    to: number,
    postingBudget: number,
  ): Scored {
    const { sums, reached, packed, sparse, bits } = this;
    const { offsets } = this.matrix;
    const mask = (1 << bits) - 1;
    const postingsPerWeight = postingBudget > 0 ? postingBudget / largestMagnitude(weights, from, to) : 0;
    let count = 0;
    this.pruned = false;
    for (let i = from; i < to; i++) {
      const start = offsets[rows[i]];
      let end = offsets[rows[i] + 1];
      const allowed = postingsPerWeight * Math.abs(weights[i]) + 1;
      if (postingBudget > 0 && allowed < end - start) {
        end = start + Math.floor(allowed);
        this.pruned = true;
      }
      if (reached.columns.length < count + end - start)
        reached.columns = withRoom(reached.columns, count + end - start);
      const list = reached.columns;
      const weight = fround(weights[i] * (packed?.scale ?? 1));
      if (packed) {
        const { cells } = packed;
        for (let at = start; at < end; at++) {
          const cell = cells[at];
          const before = sums[cell & mask];
          sums[cell & mask] = before + fround(weight * (cell >> bits));
          list[count] = cell & mask;
          count += +(before === 0);
        }
      } else if (sparse) {
        const { columns, values } = sparse;
        for (let at = start; at < end; at++) {
          const column = columns[at];
          const before = sums[column];
          sums[column] = before + fround(weight * values[at]);
          list[count] = column;
          count += +(before === 0);
        }
      }
    }
    this.setGroupsAside();
    return this.takeReached(count);
  }

  /** Collects and clears the sums. A column listed twice, as its sum returned to 0, reads 0 the second time. */
  private takeReached(count: number): Scored {
    const { sums, reached, ranked } = this;
    if (reached.scores.length < count) reached.scores = withRoom(reached.scores, count);
    const { columns, scores } = reached;
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const column = columns[i];
      const sum = sums[column];
      sums[column] = 0;
      columns[kept] = column;
      scores[kept] = sum;
      kept += +(sum !== 0) & +(column < ranked);
    }
    reached.size = kept;
    return reached;
  }

  private setGroupsAside(): void {
    const { groupSums, sums, ranked } = this;
    for (let i = 0; i < groupSums.length; i++) groupSums[i] = sums[ranked + i];
  }
}
