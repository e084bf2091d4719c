import { MeanExpander } from "../../associations/expansion.js";
import { type CosineIndex, cosineSearch } from "../../engine/cosine-index.js";
import { createHits, type Hits, hitsWithRoom, type Searcher, writeHits } from "../../engine/engine.js";
import { Accumulator } from "../../sparse/accumulator.js";
import { rowCount, type SparseMatrix, valueAt } from "../../sparse/csr.js";
import type { Queries } from "../../sparse/queries.js";
import { TopK } from "../../sparse/top-k.js";
import { checkCosineIndex, checkMatrix, checkTermsOnly } from "../../storage/checks.js";
import type { Method } from "../method.js";

export interface KnnWeights {
  /** Term × training document. */
  readonly index: CosineIndex;
  /** Training document × taxonomy node, with a 1 for each label. */
  readonly labels: SparseMatrix;
}

const NEIGHBOURS = 13;
/** Unless `exact`, a search reads this many postings of an ad's heaviest term, and rescores this many documents. */
const POSTING_BUDGET = 1024;
const CANDIDATES = 32;

/** A category's score is the sum of the similarities of those nearest documents that have it as a label. */
class NeighbourVote {
  private readonly votes: Accumulator;
  private readonly best = new TopK();
  private hits = createHits(1, 1);

  constructor(
    private readonly weights: KnnWeights,
    private readonly searcher: Searcher,
  ) {
    this.votes = new Accumulator(weights.labels.columnCount);
  }

  rank(queries: Queries, top: number, exact: boolean): Hits {
    const { votes, best } = this;
    const options = exact ? cosineSearch(NEIGHBOURS, 0) : cosineSearch(CANDIDATES, POSTING_BUDGET);
    const { found, columns, scores } = this.searcher.search(queries, options);
    this.hits = hitsWithRoom(this.hits, queries.count, top);
    for (let query = 0; query < queries.count; query++) {
      const first = query * options.top;
      for (let at = first; at < first + Math.min(found[query], NEIGHBOURS); at++)
        votes.addRow(this.weights.labels, columns[at], scores[at]);
      best.reset(top);
      for (let i = 0; i < votes.size; i++)
        best.push(votes.columns[i], Math.fround(votes.sums[votes.columns[i]]));
      writeHits(this.hits, query, top, best);
      votes.clear();
    }
    return this.hits;
  }

  contributions(queries: Queries, node: number): number[] {
    const { index, labels } = this.weights;
    const { found, columns } = this.searcher.search(queries, cosineSearch(CANDIDATES, POSTING_BUDGET));
    const voters = columns
      .subarray(0, Math.min(found[0], NEIGHBOURS))
      .filter((document) => valueAt(labels, document, node) > 0);
    return queries.map((term, weight) =>
      voters.reduce((sum, document) => sum + weight * valueAt(index.matrix, term, document), 0),
    );
  }
}

export const knn: Method<KnnWeights> = {
  check({ weights: { index, labels }, vocabulary }, nodeCount) {
    checkMatrix(labels, rowCount(labels), nodeCount, "the neighbours");
    checkCosineIndex(index, checkTermsOnly(vocabulary), rowCount(labels), "the neighbours");
  },

  scorer({ weights, associations }, engine, taxonomy) {
    const searcher = engine.searcher(weights.index);
    const vote = new NeighbourVote(weights, searcher);
    const expander = associations && new MeanExpander(associations);
    return {
      nodes: new Uint32Array(taxonomy.size).map((_, node) => node),
      rank: (queries, top, exact) => vote.rank(queries, top, exact),
      expander: () => expander,
      contributions: (queries, node) => vote.contributions(queries, node),
      close: () => searcher.close(),
    };
  },
};
