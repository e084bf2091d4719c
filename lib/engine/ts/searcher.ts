import { rowCount, type SparseMatrix } from "../../sparse/csr.js";
import type { Queries } from "../../sparse/queries.js";
import {
  createHits,
  type Hits,
  hitsWithRoom,
  type Index,
  type Searcher,
  type SearchOptions,
} from "../engine.js";
import { TsAccumulator } from "./accumulator.js";
import { TsReranker } from "./reranker.js";
import { createScored, type Scored, TsTopK } from "./top-k.js";

const { fround } = Math;
const SMALLEST_FLOAT = 2 ** -126;

/** The twin of native/searcher.cc: the same steps and shortcuts, and the same rounding. */
export class TsSearcher implements Searcher {
  private readonly accumulator: TsAccumulator;
  private readonly topK: TsTopK;
  private readonly reranker: TsReranker | undefined;
  private readonly transposed: SparseMatrix | undefined;
  /** All zero between queries. */
  private readonly queryByRow: Float32Array;
  private readonly rescored: Scored;
  private hits = createHits(1, 1);

  constructor({ matrix, transposed, reranking }: Index) {
    this.accumulator = new TsAccumulator(matrix, reranking?.biases.length ?? matrix.columnCount);
    this.topK = new TsTopK(reranking?.biases.length ?? 0);
    this.reranker = reranking && new TsReranker(reranking);
    this.transposed = transposed;
    this.queryByRow = new Float32Array(transposed ? rowCount(matrix) : 0);
    this.rescored = createScored(transposed ? matrix.columnCount : 0);
  }

  search(queries: Queries, options: SearchOptions): Hits {
    const { accumulator, topK, reranker, transposed } = this;
    const floor = reranker ? Number.NEGATIVE_INFINITY : SMALLEST_FLOAT;
    this.hits = hitsWithRoom(this.hits, queries.count, options.top);
    for (let query = 0; query < queries.count; query++) {
      const from = queries.offsets[query];
      const to = queries.offsets[query + 1];
      this.hits.found[query] = 0;
      if (from === to) continue;
      let list = accumulator.accumulate(queries, from, to, transposed ? options.postingBudget : 0);
      if (reranker) {
        list = this.candidates(reranker, list, options);
        reranker.addProducts(list, queries, from, to);
      }
      topK.measure(list, options.top);
      const minScore = Math.max(floor, topK.reachedByTop, fround(topK.best - fround(options.margin)));
      topK.write(list, minScore, options.top, this.hits, query);
      if (transposed && accumulator.pruned) this.rescore(transposed, queries, query, options.top);
    }
    return this.hits;
  }

  close(): void {}

  /** Adds the bias and the groups to every sum, and keeps the columns that are worth a dense product. */
  private candidates(
    reranker: TsReranker,
    reached: Scored,
    { top, fullScanThreshold, rerankMargin }: SearchOptions,
  ): Scored {
    const { accumulator, topK } = this;
    let sums = reached;
    if (!accumulator.narrow) {
      topK.measure(sums, 1);
      if (sums.size < top || topK.best < fround(fullScanThreshold)) sums = accumulator.widen(sums);
    }
    reranker.addBiases(sums, accumulator.groupSums);
    topK.measure(sums, top);
    return topK.keep(sums, Math.min(topK.reachedByTop, fround(topK.best - fround(rerankMargin))));
  }

  /** Replaces the partial scores of one query's hits by whole dot products. */
  private rescore(
    { offsets, columns, values }: SparseMatrix,
    queries: Queries,
    query: number,
    top: number,
  ): void {
    const { queryByRow, hits, rescored } = this;
    const from = queries.offsets[query];
    const to = queries.offsets[query + 1];
    for (let i = from; i < to; i++) queryByRow[queries.rows[i]] += queries.weights[i];
    rescored.size = hits.found[query];
    for (let i = 0; i < rescored.size; i++) {
      const column = hits.columns[query * top + i];
      let dot = 0;
      for (let at = offsets[column], end = offsets[column + 1]; at < end; at++)
        dot += values[at] * queryByRow[columns[at]];
      rescored.columns[i] = column;
      rescored.scores[i] = dot;
    }
    for (let i = from; i < to; i++) queryByRow[queries.rows[i]] = 0;
    this.topK.write(rescored, Number.NEGATIVE_INFINITY, top, hits, query);
  }
}
