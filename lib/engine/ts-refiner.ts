import type { Refinement } from "./engine.js";
import type { Queries } from "./queries.js";
import { addBytes, dotBytes, largestMagnitude, wordsOf } from "./ts-kernels.js";

const { fround } = Math;
/** Adding 1.5 * 2^23 to a float rounds it to the nearest integer, ties to even, as the addon does. */
const ROUNDER = 12582912;

/** The TypeScript engine's dense stage: see `Refinement`. */
export class TsRefiner {
  readonly groupSums: Float32Array;
  private readonly rowWords: Int32Array;
  private readonly columnWords: Int32Array;
  private readonly embedding: Float32Array;
  private readonly rounded: Int32Array;

  constructor(
    private readonly refinement: Refinement,
    columnCount: number,
  ) {
    this.groupSums = new Float32Array(columnCount - refinement.biases.length);
    this.rowWords = wordsOf(refinement.rowVectors.cells);
    this.columnWords = wordsOf(refinement.columnVectors.cells);
    this.embedding = new Float32Array(refinement.dimensions);
    this.rounded = new Int32Array(refinement.dimensions);
  }

  refine(
    queries: Queries,
    from: number,
    to: number,
    columns: Uint32Array,
    scores: Float32Array,
    count: number,
  ): void {
    const { groupSums, rounded, columnWords } = this;
    const { biases, groups, columnVectors, dimensions } = this.refinement;
    const unit = this.embed(queries, from, to);
    // The padding at the end of the vectors need not be multiplied.
    let used = dimensions;
    while (used > 0 && rounded[used - 1] === 0) used--;
    for (let i = 0; i < count; i++) {
      const column = columns[i];
      const dot = dotBytes(rounded, columnWords, column * (dimensions >> 2), (used + 3) >> 2);
      const dense = fround(fround(dot) * fround(unit * columnVectors.scales[column]));
      const grouped = fround(groupSums[groups[2 * column]] + groupSums[groups[2 * column + 1]]);
      scores[i] += fround(fround(grouped + biases[column]) + dense);
    }
  }

  /** Sums the vectors of the query's rows into `rounded`; returns what scales them to unit length. */
  private embed({ rows, weights }: Queries, from: number, to: number): number {
    const { embedding, rounded } = this;
    const { scales } = this.refinement.rowVectors;
    const words = embedding.length >> 2;
    embedding.fill(0);
    for (let i = from; i < to; i++) {
      const row = rows[i];
      if (row >= scales.length || scales[row] === 0) continue;
      addBytes(embedding, this.rowWords, row * words, words, fround(weights[i] * scales[row]));
    }
    const step = fround(127 / largestMagnitude(embedding, 0, embedding.length));
    let square = 0;
    for (let d = 0; d < embedding.length; d++) {
      rounded[d] = fround(fround(embedding[d] * step) + ROUNDER) - ROUNDER;
      square += rounded[d] * rounded[d];
    }
    return square === 0 ? 0 : fround(1 / Math.sqrt(square));
  }
}
