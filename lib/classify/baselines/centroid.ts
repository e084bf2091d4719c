import { MeanExpander } from "../../associations/expansion.js";
import { type CosineIndex, cosineSearch } from "../../engine/cosine-index.js";
import { valueAt } from "../../sparse/csr.js";
import { checkCosineIndex, checkIndexes, checkTermsOnly } from "../../storage/checks.js";
import type { Method } from "../method.js";

export interface CentroidWeights {
  /** The category of each column. */
  readonly nodes: Uint32Array;
  /** Term × category. */
  readonly index: CosineIndex;
}

/** Unless `exact`, a search reads this many postings of an ad's heaviest term. */
const POSTING_BUDGET = 256;

export const centroid: Method<CentroidWeights> = {
  check({ weights: { nodes, index }, vocabulary }, nodeCount) {
    checkIndexes(nodes, nodeCount, "the centroids");
    checkCosineIndex(index, checkTermsOnly(vocabulary), nodes.length, "the centroids");
  },

  scorer({ weights: { nodes, index }, associations }, engine) {
    const searcher = engine.searcher(index);
    const expander = associations && new MeanExpander(associations);
    return {
      nodes,
      rank: (queries, top, exact) => searcher.search(queries, cosineSearch(top, exact ? 0 : POSTING_BUDGET)),
      expander: () => expander,
      contributions: (queries, column) =>
        queries.map((row, weight) => weight * valueAt(index.matrix, row, column)),
      close: () => searcher.close(),
    };
  },
};
