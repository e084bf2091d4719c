import { type ExpansionRows, LinearExpander } from "../../associations/expansion.js";
import type { Reranking } from "../../engine/engine.js";
import { addVector, dotVector, norm, sumVectors } from "../../sparse/int8-vectors.js";
import { type PackedMatrix, packedValueAt } from "../../sparse/packed-csr.js";
import type { Queries } from "../../sparse/queries.js";
import { checkIndexes, checkPacked, checkReranking } from "../../storage/checks.js";
import { termCount } from "../../text/vocabulary.js";
import type { Method } from "../method.js";

export interface SearchLimits {
  /**
   * Past 2,048 columns, only classes that share a sparse feature with the ad are scored, unless the best sparse score
   * is below this or too few are reached. It applies under `exact` too, as the model was calibrated with it.
   */
  readonly fullScanThreshold: number;
  /** Classes further than this below the best score are not reranked with the dense product, except under `exact`. */
  readonly rerankMargin: number;
}

export interface LinearWeights {
  /** The taxonomy node of each class. */
  readonly nodes: Uint32Array;
  readonly index: { readonly matrix: PackedMatrix; readonly reranking: Reranking };
  readonly expansionRows?: ExpansionRows;
  readonly searchLimits: SearchLimits;
}

export const linear: Method<LinearWeights> = {
  scoresAreLogits: true,
  filtersGibberish: true,
  check({ weights: { nodes, index, expansionRows }, vocabulary }, nodeCount) {
    const part = "the classifier";
    checkIndexes(nodes, nodeCount, part);
    // A model has at most a class and two groups for each node, plus an empty group. Format 1 may mix two models.
    checkPacked(index.matrix, vocabulary.weights.length, 2 * (3 * nodeCount + 1), part);
    checkReranking(index.reranking, index.matrix, nodes.length, part);
    if (expansionRows !== undefined)
      checkIndexes(expansionRows.rows, vocabulary.weights.length, part, termCount(vocabulary));
  },

  scorer({ weights: { nodes, index, expansionRows, searchLimits }, associations }, engine) {
    const searcher = engine.searcher(index);
    const { rerankMargin, fullScanThreshold } = searchLimits;
    const byExpansionRows = associations && new LinearExpander(associations, expansionRows);
    const byAssociations = associations && new LinearExpander(associations);
    const scratch = [0, 1].map(() => new Float32Array(index.reranking.dimensions));
    return {
      nodes,
      rank: (queries, top, exact, margin) =>
        searcher.search(queries, {
          top,
          postingBudget: 0,
          rerankMargin: exact ? Number.POSITIVE_INFINITY : rerankMargin,
          fullScanThreshold,
          margin,
        }),
      expander: (exact) => (exact ? byAssociations : byExpansionRows),
      contributions: (queries, column) => contributions(index, queries, column, scratch),
      close: () => searcher.close(),
    };
  },
};

/** Each query entry's summand in a class's score, sparse and dense parts together. */
function contributions(
  { matrix, reranking }: LinearWeights["index"],
  queries: Queries,
  column: number,
  [embedding, direction]: readonly Float32Array[],
): number[] {
  const { rowVectors, columnVectors, biases, groups } = reranking;
  sumVectors(embedding, rowVectors, queries.rows, queries.weights, 0, queries.offsets[1]);
  addVector(direction.fill(0), columnVectors, column, 1 / (norm(embedding) || 1));
  const summed = [column, biases.length + groups[2 * column], biases.length + groups[2 * column + 1]];
  return queries.map((row, weight) => {
    const dense = row < rowVectors.scales.length ? dotVector(direction, rowVectors, row) : 0;
    return weight * summed.reduce((sum, at) => sum + packedValueAt(matrix, row, at), dense);
  });
}
