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

/** A fork's probability is shared out by a softmax over the decision values of its best branches. */
const RIVALS = 12;
const INVERSE_TEMPERATURE = 4;
/** The shortcut opens no more forks than this on one level. */
const BEAM = 6;

/**
 * Finds the likeliest paths from the root to a stop. A path's cost, the negative logarithm of its probability,
 * only grows on the way down, so by always extending the cheapest, stops are met in the order of their scores.
 */
export class Descent {
  /** Ends of paths by their cost: a node whose fork comes next, or the complement of one to stop at. */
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
        this.descend(queries, query, top, exact ? Number.POSITIVE_INFINITY : BEAM, margin);
      writeHits(this.hits, query, top, this.stops);
    }
    return this.hits;
  }

  private hasSeenTerm({ offsets, rows, weights }: Queries, query: number): boolean {
    for (let at = offsets[query]; at < offsets[query + 1]; at++)
      if (weights[at] > 0 && this.weights.seen[rows[at]] === 1) return true;
    return false;
  }

  private descend(queries: Queries, query: number, top: number, beam: number, margin: number): void {
    const { paths, opened, stops } = this;
    let mostCost = Number.POSITIVE_INFINITY;
    opened.fill(0);
    paths.clear();
    this.open(queries, query, top, ROOT, 0, mostCost);
    while (paths.length > 0 && stops.size < top) {
      const cost = paths.peekValue() as number;
      const end = paths.pop() as number;
      if (cost > mostCost) break;
      if (end < 0) {
        stops.push(~end, Math.fround(-cost));
        mostCost = Math.min(mostCost, cost + margin);
        continue;
      }
      // The beam never costs a hit that was asked for: each waiting path leads to at least one.
      const isChoice = rowLength(this.weights.forks, forkAt(end)) > 1;
      const isSpare = stops.size + paths.length >= top;
      if (isChoice && ++opened[this.taxonomy.depths[end]] > beam && isSpare) continue;
      this.open(queries, query, top, end, cost, mostCost);
    }
  }

  /** Extends a path by each of the best branches at a node. */
  private open(
    queries: Queries,
    query: number,
    top: number,
    node: number,
    cost: number,
    mostCost: number,
  ): void {
    const { forks } = this.weights;
    const fork = forkAt(node);
    const first = forks.offsets[fork];
    const count = rowLength(forks, fork);
    if (count < 2) {
      if (count === 1) this.extend(node, first, cost);
      return;
    }
    const { found, columns, scores } = this.decide(
      queries,
      query,
      fork,
      Math.min(count, Math.max(top, RIVALS)),
    );
    let odds = 0;
    for (let i = 0; i < found[0] && i < RIVALS; i++)
      odds += Math.exp(INVERSE_TEMPERATURE * (scores[i] - scores[0]));
    const leastCost = cost + Math.log(odds);
    for (let i = 0; i < found[0]; i++) {
      const total = leastCost + INVERSE_TEMPERATURE * (scores[0] - scores[i]);
      if (total <= mostCost && columns[i] < count) this.extend(node, first + columns[i], total);
    }
  }

  private extend(node: number, branch: number, cost: number): void {
    const target = this.weights.forks.targets[branch];
    this.paths.push(target === node ? ~node : target, cost);
  }

  /** The best branches of a fork, with their lifted decision values. */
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
