import { MeanExpander } from "../../../associations/expansion.js";
import { valueAt } from "../../../sparse/csr.js";
import { checkTermsOnly } from "../../../storage/checks.js";
import { ABSENT } from "../../../text/pair-table.js";
import type { Method } from "../../method.js";
import { BeamSearch } from "./beam-search.js";
import { branchesTo } from "./forks.js";
import { checkWeights, rowOf, type SvmWeights } from "./weights.js";

export const svm: Method<SvmWeights> = {
  check: ({ weights, vocabulary }, nodeCount) => checkWeights(weights, checkTermsOnly(vocabulary), nodeCount),

  scorer({ weights, associations }, engine, taxonomy) {
    const { forks, matrix } = weights;
    const searcher = engine.searcher({ matrix });
    const search = new BeamSearch(weights, taxonomy, searcher);
    const expander = associations && new MeanExpander(associations);
    return {
      nodes: new Uint32Array(taxonomy.size).map((_, node) => node),
      rank: (queries, top, exact, margin) => search.rank(queries, top, exact, margin),
      expander: () => expander,
      contributions(queries, node) {
        const path = branchesTo(forks, taxonomy, node);
        return queries.map((term, weight) =>
          path.reduce((sum, { fork, branch }) => {
            const row = rowOf(weights, term, fork);
            return row === ABSENT ? sum : sum + weight * valueAt(matrix, row, branch - forks.offsets[fork]);
          }, 0),
        );
      },
      close: () => searcher.close(),
    };
  },
};
