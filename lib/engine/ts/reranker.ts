import type { Queries } from "../../sparse/queries.js";
import type { Reranking } from "../engine.js";
import { addBytes, dotBytes, quantize, WeightedRows, wordsOf } from "./kernels.js";
import type { Scored } from "./top-k.js";

const { fround } = Math;

/** Adds a `Reranking`'s terms to scores. Its twin is native/reranker.cc. */
export class TsReranker {
  private readonly rowWords: Int32Array;
  private readonly columnWords: Int32Array;
  private readonly rows = new WeightedRows();
  private readonly embedding: Float32Array;
  private readonly rounded: Int32Array;

  constructor(private readonly reranking: Reranking) {
    this.rowWords = wordsOf(reranking.rowVectors.cells);
    this.columnWords = wordsOf(reranking.columnVectors.cells);
    this.embedding = new Float32Array(reranking.dimensions);
    this.rounded = new Int32Array(reranking.dimensions);
  }

  /** Adds to each column's score the sums of its two groups, and its bias. */
  addBiases({ columns, scores, size }: Scored, groupSums: Float32Array): void {
    const { biases, groups } = this.reranking;
    for (let i = 0; i < size; i++) {
      const column = columns[i];
      const grouped = fround(groupSums[groups[2 * column]] + groupSums[groups[2 * column + 1]]);
      scores[i] = fround(scores[i] + grouped) + biases[column];
    }
  }

  /** Adds each column's dense product with the query. */
  addProducts({ columns, scores, size }: Scored, queries: Queries, from: number, to: number): void {
    const { rows, embedding, rounded, columnWords } = this;
    const { rowVectors, columnVectors, dimensions } = this.reranking;
    const words = dimensions >> 2;
    rows.reset(to - from);
    for (let i = from; i < to; i++) {
      const row = queries.rows[i];
      if (row < rowVectors.scales.length) rows.add(row * words, queries.weights[i] * rowVectors.scales[row]);
    }
    addBytes(embedding.fill(0), this.rowWords, rows, dimensions);
    const square = quantize(embedding, rounded);
    if (square === 0) return;

    const unit = fround(1 / Math.sqrt(square));
    // The padding at the end of the vectors need not be multiplied.
    let used = dimensions;
    while (rounded[used - 1] === 0) used--;
    for (let i = 0; i < size; i++) {
      const dot = dotBytes(rounded, columnWords, columns[i] * words, (used + 3) >> 2);
      scores[i] += fround(fround(dot) * fround(unit * columnVectors.scales[columns[i]]));
    }
  }
}
