import { withRoom } from "../arrays.js";
import {
  createHits,
  type Hits,
  hitsWithRoom,
  type Index,
  type Searcher,
  type SearchOptions,
} from "./engine.js";
import { rowCount, type SparseMatrix } from "./matrix.js";
import type { Queries } from "./queries.js";
import { LANES, laneMaxima } from "./ts-kernels.js";
import { TsRefiner } from "./ts-refiner.js";
import { TsSpreader } from "./ts-spreader.js";

const SMALLEST_FLOAT = 2 ** -126;

/** The twin of native/searcher.cc: the same steps and shortcuts, and the same rounding. */
export class TsSearcher implements Searcher {
  private readonly spreader: TsSpreader;
  private readonly refiner: TsRefiner | undefined;
  /** Columns that can be hits; the rest are groups. */
  private readonly ranked: number;
  private readonly maxima = new Float32Array(LANES);
  private readonly candidates: Uint32Array;
  private readonly scores: Float32Array;
  private readonly queryByRow: Float32Array;
  private touchedSums: Float32Array = new Float32Array(1024);
  private hits = createHits(1, 1);

  constructor(private readonly index: Index) {
    const { matrix, transposed, refinement } = index;
    this.spreader = new TsSpreader(matrix);
    this.refiner = refinement && new TsRefiner(refinement, matrix.columnCount);
    this.ranked = refinement?.biases.length ?? matrix.columnCount;
    this.candidates = new Uint32Array(this.ranked);
    this.scores = new Float32Array(this.ranked);
    this.queryByRow = new Float32Array(transposed ? rowCount(matrix) : 0);
  }

  search(queries: Queries, options: SearchOptions): Hits {
    const { transposed } = this.index;
    this.hits = hitsWithRoom(this.hits, queries.count, options.top);
    for (let i = 0; i < queries.count; i++) {
      const from = queries.offsets[i];
      const to = queries.offsets[i + 1];
      this.hits.found[i] = 0;
      if (from === to) continue;
      this.spreader.spread(queries, from, to, transposed ? options.depth : 0);
      const count = this.shortlist(options);
      this.refiner?.refine(queries, from, to, this.candidates, this.scores, count);
      this.select(i, count, options.top, options.margin);
      if (transposed && this.spreader.pruned) this.rescore(transposed, queries, i, options.top);
    }
    return this.hits;
  }

  close(): void {}

  /** Moves the promising columns to `candidates` and `scores`, and clears the spreader's sums. */
  private shortlist({ breadth, weak }: SearchOptions): number {
    const { ranked, maxima, candidates, scores, refiner } = this;
    const { narrow, touched, touchedCount } = this.spreader;
    const sums = this.takeSums();
    const size = narrow ? ranked : touchedCount;

    // Each of `breadth` lanes holds a score as high as the least of their maxima, so that many reach it.
    let lanes = LANES;
    while (lanes > 1 && lanes / 2 >= breadth) lanes >>= 1;
    laneMaxima(sums, size, maxima, lanes);
    let lowest = maxima[0];
    let highest = maxima[0];
    for (let i = 1; i < lanes; i++) {
      if (maxima[i] < lowest) lowest = maxima[i];
      if (maxima[i] > highest) highest = maxima[i];
    }

    let count = 0;
    if (refiner && highest < Math.fround(weak)) {
      for (; count < ranked; count++) {
        candidates[count] = count;
        scores[count] = narrow ? sums[count] : 0;
      }
      for (let i = 0; i < touchedCount; i++) if (touched[i] < ranked) scores[touched[i]] += sums[i];
    } else {
      const least = Math.max(breadth > LANES ? 0 : lowest, SMALLEST_FLOAT);
      for (let i = 0; i < size; i++) {
        if (sums[i] < least) continue;
        candidates[count] = narrow ? i : touched[i];
        scores[count++] = sums[i];
      }
    }
    if (narrow) sums.fill(0, 0, ranked);
    return count;
  }

  /** Sets the groups' sums aside, and gives the others: by column if narrow, else in the order touched. */
  private takeSums(): Float32Array {
    const { sums, narrow, touched, touchedCount } = this.spreader;
    const groupSums = this.refiner?.groupSums;
    for (let i = 0; groupSums && i < groupSums.length; i++) {
      groupSums[i] = sums[this.ranked + i];
      sums[this.ranked + i] = 0;
    }
    if (narrow) return sums;
    const touchedSums = withRoom(this.touchedSums, touchedCount);
    for (let i = 0; i < touchedCount; i++) {
      touchedSums[i] = sums[touched[i]];
      sums[touched[i]] = 0;
    }
    this.touchedSums = touchedSums;
    return touchedSums;
  }

  /** Writes the best candidates as the hits of one query, in order. */
  private select(query: number, count: number, top: number, margin: number): void {
    const { candidates, scores, hits } = this;
    let highest = Number.NEGATIVE_INFINITY;
    for (let i = 0; i < count; i++) if (scores[i] > highest) highest = scores[i];
    const least = Math.fround(highest - Math.fround(margin));

    const first = query * top;
    let end = first;
    for (let i = 0; i < count; i++) {
      const score = scores[i];
      if (!(score >= least)) continue;
      const column = candidates[i];
      let at = end;
      for (; at > first; at--) {
        const above = hits.scores[at - 1];
        if (above > score || (above === score && hits.columns[at - 1] < column)) break;
        if (at === first + top) continue;
        hits.scores[at] = above;
        hits.columns[at] = hits.columns[at - 1];
      }
      if (at === first + top) continue;
      hits.scores[at] = score;
      hits.columns[at] = column;
      if (end < first + top) end++;
    }
    hits.found[query] = end - first;
  }

  /** Replaces the partial scores of one query's hits by whole dot products. */
  private rescore(
    { offsets, columns, values }: SparseMatrix,
    queries: Queries,
    query: number,
    top: number,
  ): void {
    const { queryByRow, hits } = this;
    const from = queries.offsets[query];
    const to = queries.offsets[query + 1];
    for (let i = from; i < to; i++) queryByRow[queries.rows[i]] += queries.weights[i];
    for (let i = 0; i < hits.found[query]; i++) {
      const column = hits.columns[query * top + i];
      let dot = 0;
      for (let at = offsets[column], end = offsets[column + 1]; at < end; at++)
        dot += values[at] * queryByRow[columns[at]];
      this.candidates[i] = column;
      this.scores[i] = dot;
    }
    for (let i = from; i < to; i++) queryByRow[queries.rows[i]] = 0;
    this.select(query, hits.found[query], top, Number.POSITIVE_INFINITY);
  }
}
