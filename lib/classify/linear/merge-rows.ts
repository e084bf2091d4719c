import { forEachShare } from "../../associations/expansion.js";
import type { Slice } from "../../parallel/workers.js";
import { Accumulator } from "../../sparse/accumulator.js";
import { isNarrow, MatrixBuilder, rowCount, rowLength, type SparseMatrix } from "../../sparse/csr.js";

/** Magnitude pruning: a row keeps its `maxCount` largest weights, of those above `minWeight` logits. */
interface Quota {
  readonly minWeight: number;
  readonly maxCount: number;
}

/** Groups have a quota of their own: their weights are smaller, but each counts for many classes. */
interface Pruning {
  readonly classes: Quota;
  readonly groups: Quota;
}

/** So few columns make a row of a few cache lines, which is as quick whole as pruned. */
const MAX_TINY_COLUMNS = 128;
const TINY: Pruning = {
  classes: { minWeight: 0.15, maxCount: 128 },
  groups: { minWeight: 0.1, maxCount: 128 },
};
const NARROW: Pruning = {
  classes: { minWeight: 0.7, maxCount: 128 },
  groups: { minWeight: 0.3, maxCount: 64 },
};
const WIDE: Pruning = {
  classes: { minWeight: 0.5, maxCount: 48 },
  groups: { minWeight: 0.3, maxCount: 24 },
};
/** Terms that no training document holds are many and rare, and are scored mostly by their embeddings. */
const EMBEDDING_ONLY: Pruning = {
  classes: { minWeight: 0.5, maxCount: 5 },
  groups: { minWeight: 0.3, maxCount: 2 },
};

/** A 4-gram's own row is read only for unknown words. */
const GRAM: Pruning = { classes: { minWeight: 0.6, maxCount: 12 }, groups: { minWeight: 0.3, maxCount: 6 } };
/** An expansion is a mean of many rows, so its weights are small and many. */
const EXPANSION: Pruning = {
  classes: { minWeight: 0.04, maxCount: 128 },
  groups: { minWeight: 0.02, maxCount: 96 },
};

function pruningFor(columnCount: number): Pruning {
  return columnCount <= MAX_TINY_COLUMNS ? TINY : isNarrow(columnCount) ? NARROW : WIDE;
}

function endPruned(
  builder: MatrixBuilder,
  sum: Accumulator,
  classCount: number,
  { classes, groups }: Pruning,
): void {
  sum.addLargest(builder, classes.maxCount, classes.minWeight, 0, classCount);
  sum.addLargest(builder, groups.maxCount, groups.minWeight, classCount);
  builder.endRow();
  sum.clear();
}

interface MergeInput {
  readonly featureMap: SparseMatrix;
  readonly svmWeights: SparseMatrix;
  /** The stacking weight of each column's SVM. */
  readonly svmFactors: Float32Array;
  readonly centroids: SparseMatrix;
  readonly centroidFactor: number;
  readonly naiveBayes: SparseMatrix;
  readonly naiveBayesFactor: number;
  readonly columnCount: number;
  /** The rows of the terms that no training document holds. */
  readonly embeddingOnly: Slice;
  readonly gramStart: number;
  /** If given, rows with a 0 here are left empty. */
  readonly wanted?: Uint8Array;
}

/** A slice of the merged matrix: featureMap × SVM weights + centroids + naive Bayes, each times its weight, pruned. */
export function mergeRows(input: MergeInput & Slice): SparseMatrix {
  const { featureMap, svmWeights, svmFactors, centroids, columnCount, embeddingOnly } = input;
  const sum = new Accumulator(columnCount);
  const builder = new MatrixBuilder();
  for (let row = input.from; row < input.to; row++) {
    if (input.wanted?.[row] === 0) {
      builder.endRow();
      continue;
    }
    for (let at = featureMap.offsets[row]; at < featureMap.offsets[row + 1]; at++)
      sum.addRow(svmWeights, featureMap.columns[at], featureMap.values[at]);
    for (let i = 0; i < sum.size; i++) sum.sums[sum.columns[i]] *= svmFactors[sum.columns[i]];
    sum.addRow(centroids, row, input.centroidFactor);
    sum.addRow(input.naiveBayes, row, input.naiveBayesFactor);
    const isEmbeddingOnly = row >= embeddingOnly.from && row < embeddingOnly.to;
    endPruned(
      builder,
      sum,
      centroids.columnCount,
      isEmbeddingOnly ? EMBEDDING_ONLY : row >= input.gramStart ? GRAM : pruningFor(columnCount),
    );
  }
  return builder.finish(columnCount);
}

/** The expansion rows: for each term that has associations, the mean of their rows, weighted by PMI. */
export function mergeExpansions(
  termRows: SparseMatrix,
  classCount: number,
  associations: SparseMatrix,
  topN: number,
): SparseMatrix {
  const { columnCount } = termRows;
  const sum = new Accumulator(columnCount);
  const builder = new MatrixBuilder();
  for (let term = 0; term < rowCount(associations); term++) {
    if (rowLength(associations, term) === 0) continue;
    forEachShare(associations, term, topN, (other, share) => sum.addRow(termRows, other, share));
    endPruned(builder, sum, classCount, EXPANSION);
  }
  return builder.finish(columnCount);
}
