import { TopK } from "../../sparse/top-k.js";
import { type Hits, writeHits } from "../engine.js";

/** Columns and their scores, as one stage hands them to the next. */
export interface Scored {
  columns: Uint32Array;
  scores: Float32Array;
  size: number;
}

export function createScored(room: number): Scored {
  return { columns: new Uint32Array(room), scores: new Float32Array(room), size: 0 };
}

const LANES = 16;
const NO_SCORE = Number.NEGATIVE_INFINITY;

/** Finds the high scores in a list, first by bounds that rule most of it out. Its twin is native/top_k.cc. */
export class TsTopK {
  /** Set by `measure`: the highest score, and a lower bound on the `top`-th highest. */
  best = NO_SCORE;
  reachedByTop = NO_SCORE;
  private readonly maxima = new Float32Array(LANES);
  private readonly kept: Scored;
  private readonly heap = new TopK();

  constructor(columnCount: number) {
    this.kept = createScored(columnCount);
  }

  measure({ scores, size }: Scored, top: number): void {
    const { maxima } = this;
    // Score i is in lane i % lanes. With `top` lanes or more, at least `top` scores reach the smallest lane maximum.
    let lanes = LANES;
    while (lanes >> 1 >= top) lanes >>= 1;
    for (let lane = 0; lane < lanes; lane++) {
      let highest = NO_SCORE;
      for (let i = lane; i < size; i += lanes) if (scores[i] > highest) highest = scores[i];
      maxima[lane] = highest;
    }
    this.best = maxima[0];
    this.reachedByTop = top > LANES ? NO_SCORE : maxima[0];
    for (let lane = 1; lane < lanes; lane++) {
      this.best = Math.max(this.best, maxima[lane]);
      this.reachedByTop = Math.min(this.reachedByTop, maxima[lane]);
    }
  }

  /** The entries with a score of at least `minScore`. */
  keep({ columns, scores, size }: Scored, minScore: number): Scored {
    const { kept } = this;
    let count = 0;
    for (let i = 0; i < size; i++) {
      if (!(scores[i] >= minScore)) continue;
      kept.columns[count] = columns[i];
      kept.scores[count++] = scores[i];
    }
    kept.size = count;
    return kept;
  }

  /** Writes the best `top` entries with a score of at least `minScore` as the hits of one query. */
  write({ columns, scores, size }: Scored, minScore: number, top: number, hits: Hits, query: number): void {
    const { heap } = this;
    heap.reset(top);
    for (let i = 0; i < size; i++) if (scores[i] >= minScore) heap.push(columns[i], scores[i]);
    writeHits(hits, query, top, heap);
  }
}
