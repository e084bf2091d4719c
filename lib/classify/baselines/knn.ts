import { MeanExpander } from "../../associations/expansion.js";
import { type CosineIndex, cosineSearch } from "../../engine/cosine-index.js";
import { createHits, hitsWithRoom, writeHits } from "../../engine/engine.js";
import { Accumulator } from "../../sparse/accumulator.js";
import { rowCount, type SparseMatrix, valueAt } from "../../sparse/csr.js";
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
export const knn: Method<KnnWeights> = {
  check({ weights: { index, labels }, vocabulary }, nodeCount) {
    checkMatrix(labels, rowCount(labels), nodeCount, "the neighbours");
    checkCosineIndex(index, checkTermsOnly(vocabulary), rowCount(labels), "the neighbours");
  },

  scorer({ weights: { index, labels }, associations }, engine, taxonomy) {
    const searcher = engine.searcher(index);
    const expander = associations && new MeanExpander(associations);
    const votes = new Accumulator(labels.columnCount);
    const best = new TopK();
    let hits = createHits(1, 1);
    return {
      nodes: new Uint32Array(taxonomy.size).map((_, node) => node),
      rank(queries, top, exact) {
        const options = exact ? cosineSearch(NEIGHBOURS, 0) : cosineSearch(CANDIDATES, POSTING_BUDGET);
        const { found, columns, scores } = searcher.search(queries, options);
        hits = hitsWithRoom(hits, queries.count, top);
        for (let query = 0; query < queries.count; query++) {
          const first = query * options.top;
          for (let at = first; at < first + Math.min(found[query], NEIGHBOURS); at++)
            votes.addRow(labels, columns[at], scores[at]);
          best.reset(top);
          for (let i = 0; i < votes.size; i++)
            best.push(votes.columns[i], Math.fround(votes.sums[votes.columns[i]]));
          writeHits(hits, query, top, best);
          votes.clear();
        }
        return hits;
      },
      expander: () => expander,
      contributions(queries, node) {
        const { found, columns } = searcher.search(queries, cosineSearch(CANDIDATES, POSTING_BUDGET));
        const voters = columns
          .subarray(0, Math.min(found[0], NEIGHBOURS))
          .filter((document) => valueAt(labels, document, node) > 0);
        return queries.map((term, weight) =>
          voters.reduce((sum, document) => sum + weight * valueAt(index.matrix, term, document), 0),
        );
      },
      close: () => searcher.close(),
    };
  },
};
