import { forEachShare } from "../../associations/expansion.js";
import type { Slice } from "../../parallel/workers.js";
import { Accumulator } from "../../sparse/accumulator.js";
import { isNarrow, MatrixBuilder, rowCount, rowLength, type SparseMatrix } from "../../sparse/csr.js";
import type { BaseModels } from "./base-models/base-models.js";
import { columnFactors } from "./classes-and-groups.js";
import type { StackingWeights } from "./stacking.js";

/** Magnitude pruning: a row keeps its `maxCount` largest weights, of those above `minWeight` logits. */
type Quota = readonly [maxCount: number, minWeight: number];

/** Groups have a quota of their own: their weights are smaller, but each counts for many classes. */
const PRUNING = {
  /** Barely pruned: a whole row is only a few cache lines, so pruning would save no time. */
  tinyMatrix: { classes: [128, 0.15], groups: [128, 0.1] },
  narrowMatrix: { classes: [128, 0.7], groups: [64, 0.3] },
  wideMatrix: { classes: [48, 0.5], groups: [24, 0.3] },
  /** Terms that no training document holds are many and rare, and are scored mostly by their embeddings. */
  embeddingOnlyTerm: { classes: [5, 0.5], groups: [2, 0.3] },
  /** A 4-gram's own row is read only for unknown words. */
  gram: { classes: [12, 0.6], groups: [6, 0.3] },
  /** An expansion is a mean of many rows, so its weights are small and many. */
  expansion: { classes: [128, 0.04], groups: [96, 0.02] },
} satisfies Record<string, { classes: Quota; groups: Quota }>;
const MAX_TINY_COLUMNS = 128;

type RowKind = keyof typeof PRUNING;

function endPruned(builder: MatrixBuilder, sum: Accumulator, classCount: number, kind: RowKind): void {
  const { classes, groups } = PRUNING[kind];
  sum.addLargest(builder, classes[0], classes[1], 0, classCount);
  sum.addLargest(builder, groups[0], groups[1], classCount);
  builder.endRow();
  sum.clear();
}

interface MergeInput extends Slice, Pick<BaseModels, "svmWeights" | "centroids" | "naiveBayes" | "columns"> {
  readonly featureMap: SparseMatrix;
  readonly stacking: StackingWeights;
  /** The rows of the terms that no training document holds. */
  readonly embeddingOnly: Slice;
  readonly gramStart: number;
  /** If given, rows with a 0 here are left empty. */
  readonly wanted?: Uint8Array;
}

/** A slice of the merged matrix: featureMap × SVM weights + centroids + naive Bayes, each times its weight, pruned. */
export function mergeRows(input: MergeInput): SparseMatrix {
  const { featureMap, svmWeights, columns, stacking, embeddingOnly } = input;
  // The extra column is an empty group, for a class that has fewer than two distinct groups.
  const width = columns.count + 1;
  const usual = width <= MAX_TINY_COLUMNS ? "tinyMatrix" : isNarrow(width) ? "narrowMatrix" : "wideMatrix";
  const factors = columnFactors(columns, [stacking.svm, stacking.smallGroupSvm, stacking.largeGroupSvm]);
  const sum = new Accumulator(width);
  const builder = new MatrixBuilder();
  for (let row = input.from; row < input.to; row++) {
    if (input.wanted?.[row] !== 0) {
      for (let at = featureMap.offsets[row]; at < featureMap.offsets[row + 1]; at++)
        sum.addRow(svmWeights, featureMap.columns[at], featureMap.values[at]);
      for (let i = 0; i < sum.size; i++) sum.sums[sum.columns[i]] *= factors[sum.columns[i]];
      sum.addRow(input.centroids, row, stacking.centroid);
      sum.addRow(input.naiveBayes, row, stacking.naiveBayes);
    }
    const isEmbeddingOnly = row >= embeddingOnly.from && row < embeddingOnly.to;
    const kind = isEmbeddingOnly ? "embeddingOnlyTerm" : row >= input.gramStart ? "gram" : usual;
    endPruned(builder, sum, columns.nodes.length, kind);
  }
  return builder.finish(width);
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
    endPruned(builder, sum, classCount, "expansion");
  }
  return builder.finish(columnCount);
}
