import FlatQueue from "flatqueue";
import {
  createHits,
  exactSearch,
  type Hits,
  hitsWithRoom,
  type Searcher,
  writeHits,
} from "../../../engine/engine.js";
import { rowLength } from "../../../sparse/csr.js";
import { Queries } from "../../../sparse/queries.js";
import { TopK } from "../../../sparse/top-k.js";
import { ROOT, type Taxonomy } from "../../../taxonomy/taxonomy.js";
import { ABSENT } from "../../../text/pair-table.js";
import { forkAt } from "./forks.js";
import { biasTerm, rowOf, type SvmWeights } from "./weights.js";

/** P(branch | fork) is a softmax over the decision values of this many of the best branches. */
const CANDIDATES = 12;
/** Refitted by bench/fit/calibration.ts. */
export const FORK_SOFTMAX = { inverseTemperature: 4 };
/** The beam width: unless `exact`, at most this many forks are expanded on a level. */
const BEAM = 6;

/**
 * Uniform-cost search with a beam, for the likeliest paths from the root to a stop. A path's cost is
 * −ln P(path), which only grows on the way down, so stops are reached in the order of their probabilities.
 */
export class BeamSearch {
  /** The frontier, by cost: `node` if its fork comes next, or `~node` if the path stops there. */
  private readonly paths = new FlatQueue<number>();
  private readonly opened: Uint32Array;
  private readonly forkQuery = new Queries();
  private readonly stops = new TopK();
  private hits = createHits(1, 1);

  constructor(
    private readonly weights: SvmWeights,
    private readonly taxonomy: Taxonomy,
    private readonly searcher: Searcher,
  ) {
    this.opened = new Uint32Array(taxonomy.levels + 1);
  }

  /** The hits are nodes, each scored by the logarithm of its probability. */
  rank(queries: Queries, top: number, exact: boolean, margin: number): Hits {
    this.hits = hitsWithRoom(this.hits, queries.count, top);
    for (let query = 0; query < queries.count; query++) {
      this.stops.reset(top);
      if (this.hasSeenTerm(queries, query))
        this.search(queries, query, top, exact ? Number.POSITIVE_INFINITY : BEAM, margin);
      writeHits(this.hits, query, top, this.stops);
    }
    return this.hits;
  }

  private hasSeenTerm({ offsets, rows, weights }: Queries, query: number): boolean {
    for (let at = offsets[query]; at < offsets[query + 1]; at++)
      if (weights[at] > 0 && this.weights.seen[rows[at]] === 1) return true;
    return false;
  }

  private search(queries: Queries, query: number, top: number, beam: number, margin: number): void {
    const { paths, opened, stops } = this;
    let maxCost = Number.POSITIVE_INFINITY;
    opened.fill(0);
    paths.clear();
    this.open(queries, query, top, ROOT, 0, maxCost);
    while (paths.length > 0 && stops.size < top) {
      const cost = paths.peekValue() as number;
      const end = paths.pop() as number;
      if (cost > maxCost) break;
      if (end < 0) {
        stops.push(~end, Math.fround(-cost));
        maxCost = Math.min(maxCost, cost + margin);
        continue;
      }
      // A path is pruned only if the frontier can still give `top` hits, as each of its paths gives at least one.
      const isChoice = rowLength(this.weights.forks, forkAt(end)) > 1;
      const isSpare = stops.size + paths.length >= top;
      if (isChoice && ++opened[this.taxonomy.depths[end]] > beam && isSpare) continue;
      this.open(queries, query, top, end, cost, maxCost);
    }
  }

  /** Extends a path by each of the best branches at a node. */
  private open(
    queries: Queries,
    query: number,
    top: number,
    node: number,
    cost: number,
    maxCost: number,
  ): void {
    const { forks } = this.weights;
    const fork = forkAt(node);
    const first = forks.offsets[fork];
    const count = rowLength(forks, fork);
    if (count < 2) {
      if (count === 1) this.extend(node, first, cost);
      return;
    }
    const wanted = Math.min(count, Math.max(top, CANDIDATES));
    const { found, columns, scores } = this.decide(queries, query, fork, wanted);
    const { inverseTemperature } = FORK_SOFTMAX;
    let partition = 0;
    for (let i = 0; i < found[0] && i < CANDIDATES; i++)
      partition += Math.exp(inverseTemperature * (scores[i] - scores[0]));
    const minCost = cost + Math.log(partition);
    for (let i = 0; i < found[0]; i++) {
      const total = minCost + inverseTemperature * (scores[0] - scores[i]);
      if (total <= maxCost && columns[i] < count) this.extend(node, first + columns[i], total);
    }
  }

  private extend(node: number, branch: number, cost: number): void {
    const target = this.weights.forks.targets[branch];
    this.paths.push(target === node ? ~node : target, cost);
  }

  /** The best branches of a fork, with their decision values plus `BIAS_OFFSET`. */
  private decide({ offsets, rows, weights }: Queries, query: number, fork: number, top: number): Hits {
    const { forkQuery } = this;
    forkQuery.clear();
    this.addTerm(biasTerm(this.weights), fork, 1);
    for (let at = offsets[query]; at < offsets[query + 1]; at++) this.addTerm(rows[at], fork, weights[at]);
    forkQuery.endQuery();
    return this.searcher.search(forkQuery, exactSearch(top));
  }

  private addTerm(term: number, fork: number, weight: number): void {
    const row = rowOf(this.weights, term, fork);
    if (row !== ABSENT) this.forkQuery.add(row, weight);
  }
}
