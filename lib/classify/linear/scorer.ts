import { type FoldedRows, LinearExpander } from "../../associations/expansion.js";
import type { Refinement } from "../../engine/engine.js";
import { addVector, dotVector, norm } from "../../sparse/int8-vectors.js";
import { type PackedMatrix, packedValueAt } from "../../sparse/packed-csr.js";
import type { Queries } from "../../sparse/queries.js";
import { checkIndexes, checkNumbers, checkPacked, checkRefinement, expect } from "../../storage/checks.js";
import { termCount } from "../../text/vocabulary.js";
import type { Method } from "../method.js";

export interface Shortlist {
  /**
   * Among thousands of categories, those that share no weight with an ad do not compete for it, unless no sum
   * reaches this. It is part of the model, which is calibrated with it.
   */
  readonly weak: number;
  /** The dense product is skipped this far below the best score. It is a shortcut, which `exact` turns off. */
  readonly window: number;
}

export interface AutoWeights {
  /** The category of each ranked column. */
  readonly nodes: Uint32Array;
  readonly index: { readonly matrix: PackedMatrix; readonly refinement: Refinement };
  readonly folded?: FoldedRows;
  readonly shortlist: Shortlist;
}

export const auto: Method<AutoWeights> = {
  check({ weights: { nodes, index, folded, shortlist }, vocabulary }, nodeCount) {
    const part = "the classifier";
    checkIndexes(nodes, nodeCount, part);
    // No node heads more than two groups, and a mixture has two models' columns.
    checkPacked(index.matrix, vocabulary.weights.length, 2 * (3 * nodeCount + 1), part);
    checkRefinement(index.refinement, index.matrix, nodes.length, part);
    if (folded !== undefined)
      checkIndexes(folded.rows, vocabulary.weights.length, part, termCount(vocabulary));
    checkNumbers([shortlist.window, shortlist.weak], part);
    expect(!("transposed" in index), part);
  },

  scorer({ weights: { nodes, index, folded, shortlist }, associations }, engine) {
    const searcher = engine.searcher(index);
    const { window, weak } = shortlist;
    const quick = associations && new LinearExpander(associations, folded);
    const unfolded = associations && new LinearExpander(associations);
    return {
      nodes,
      rank: (queries, top, exact, margin) =>
        searcher.search(queries, {
          top,
          depth: 0,
          window: exact ? Number.POSITIVE_INFINITY : window,
          weak,
          margin,
        }),
      expander: (exact) => (exact ? unfolded : quick),
      contributions: (queries, column) => contributions(index, queries, column),
      close: () => searcher.close(),
    };
  },
};

function contributions(
  { matrix, refinement }: AutoWeights["index"],
  queries: Queries,
  column: number,
): number[] {
  const { dimensions, rowVectors, columnVectors, biases, groups } = refinement;
  const embedding = new Float32Array(dimensions);
  queries.map((row, weight) => addVector(embedding, rowVectors, row, weight));
  const direction = new Float32Array(dimensions);
  addVector(direction, columnVectors, column, 1 / (norm(embedding) || 1));
  const summed = [column, biases.length + groups[2 * column], biases.length + groups[2 * column + 1]];
  return queries.map((row, weight) => {
    const dense = row < rowVectors.scales.length ? dotVector(direction, rowVectors, row) : 0;
    return weight * summed.reduce((sum, at) => sum + packedValueAt(matrix, row, at), dense);
  });
}
