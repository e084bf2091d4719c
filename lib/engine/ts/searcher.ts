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
import { TsSpreader } from "./accumulator.js";
import { TsRefiner } from "./reranker.js";
import { createScored, type Scored, TsSelector, writeBest } from "./top-k.js";

const { fround } = Math;
const SMALLEST_FLOAT = 2 ** -126;

/** The twin of native/searcher.cc: the same steps and shortcuts, and the same rounding. */
export class TsSearcher implements Searcher {
  private readonly spreader: TsSpreader;
  private readonly selector: TsSelector;
  private readonly refiner: TsRefiner | undefined;
  private readonly transposed: SparseMatrix | undefined;
  /** All zero between queries. */
  private readonly queryByRow: Float32Array;
  private readonly rescored: Scored;
  private hits = createHits(1, 1);

  constructor({ matrix, transposed, refinement }: Index) {
    this.spreader = new TsSpreader(matrix, refinement?.biases.length ?? matrix.columnCount);
    this.selector = new TsSelector(refinement?.biases.length ?? 0);
    this.refiner = refinement && new TsRefiner(refinement);
    this.transposed = transposed;
    this.queryByRow = new Float32Array(transposed ? rowCount(matrix) : 0);
    this.rescored = createScored(transposed ? matrix.columnCount : 0);
  }

  search(queries: Queries, options: SearchOptions): Hits {
    const { spreader, selector, refiner, transposed } = this;
    const floor = refiner ? Number.NEGATIVE_INFINITY : SMALLEST_FLOAT;
    this.hits = hitsWithRoom(this.hits, queries.count, options.top);
    for (let query = 0; query < queries.count; query++) {
      const from = queries.offsets[query];
      const to = queries.offsets[query + 1];
      this.hits.found[query] = 0;
      if (from === to) continue;
      let list = spreader.spread(queries, from, to, transposed ? options.depth : 0);
      if (refiner) {
        list = this.shortlist(refiner, list, options);
        refiner.addProducts(list, queries, from, to);
      }
      selector.measure(list, options.top);
      const least = Math.max(floor, selector.reachedByTop, fround(selector.best - fround(options.margin)));
      writeBest(list, least, options.top, this.hits, query);
      if (transposed && spreader.pruned) this.rescore(transposed, queries, query, options.top);
    }
    return this.hits;
  }

  close(): void {}

  /** Adds the cheap terms to every sum, and keeps those that could still be hits. */
  private shortlist(refiner: TsRefiner, reached: Scored, { top, weak, window }: SearchOptions): Scored {
    const { spreader, selector } = this;
    let sums = reached;
    if (!spreader.narrow) {
      selector.measure(sums, 1);
      if (sums.size < top || selector.best < fround(weak)) sums = spreader.widen(sums);
    }
    refiner.addOffsets(sums, spreader.groupSums);
    selector.measure(sums, top);
    return selector.keep(sums, Math.min(selector.reachedByTop, fround(selector.best - fround(window))));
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
    writeBest(rescored, Number.NEGATIVE_INFINITY, top, hits, query);
  }
}
