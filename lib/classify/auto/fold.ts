import { forEachShare } from "../../associations/expansion.js";
import { Accumulator } from "../../engine/accumulator.js";
import { MatrixBuilder, rowCount, type SparseMatrix } from "../../engine/matrix.js";
import type { Slice, Task } from "../../workers.js";

export interface Pruning {
  /** Weights up to this many logits are dropped… */
  readonly least: number;
  /** …and all but this many of a row. */
  readonly most: number;
}

interface FoldInput {
  readonly parts: SparseMatrix;
  readonly svmWeights: SparseMatrix;
  /** What each column's SVM counts for. */
  readonly svmFactors: Float32Array;
  readonly centroids: SparseMatrix;
  readonly centroidFactor: number;
  readonly columnCount: number;
  readonly pruning: Pruning;
  /** The rows in this range are terms known only by hearsay. They are rare, so they keep few weights. */
  readonly hearsay: Slice;
}

const MOST_HEARSAY_WEIGHTS = 12;

/** Each row's final weights: those of its parts in the SVMs, and its own in the centroids. */
export function foldRows(input: FoldInput & Slice): SparseMatrix {
  const { parts, svmWeights, svmFactors, centroids, pruning, hearsay } = input;
  const sum = new Accumulator(input.columnCount);
  const builder = new MatrixBuilder();
  for (let row = input.from; row < input.to; row++) {
    for (let at = parts.offsets[row]; at < parts.offsets[row + 1]; at++)
      sum.addRow(svmWeights, parts.columns[at], parts.values[at]);
    for (let i = 0; i < sum.size; i++) sum.sums[sum.columns[i]] *= svmFactors[sum.columns[i]];
    sum.addRow(centroids, row, input.centroidFactor);
    const most = row >= hearsay.from && row < hearsay.to ? MOST_HEARSAY_WEIGHTS : pruning.most;
    sum.drainInto(builder, 1, sum.cutoff(most, pruning.least));
  }
  return builder.finish(input.columnCount);
}

export const FOLD_ROWS: Task<FoldInput & Slice, SparseMatrix> = {
  module: "classify/auto/fold.js",
  run: foldRows,
};

/** A row for each term that has associations: what its expansion would add up from the terms' rows. */
export function foldExpansions(
  termRows: SparseMatrix,
  associations: SparseMatrix,
  topN: number,
  { least, most }: Pruning,
): SparseMatrix {
  const sum = new Accumulator(termRows.columnCount);
  const builder = new MatrixBuilder();
  for (let term = 0; term < rowCount(associations); term++) {
    if (associations.offsets[term] === associations.offsets[term + 1]) continue;
    forEachShare(associations, term, topN, (other, share) => sum.addRow(termRows, other, share));
    sum.drainInto(builder, 1, sum.cutoff(most, least));
  }
  return builder.finish(termRows.columnCount);
}
