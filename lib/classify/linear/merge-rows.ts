import { forEachShare } from "../../associations/expansion.js";
import type { Slice } from "../../parallel/workers.js";
import { Accumulator } from "../../sparse/accumulator.js";
import { isNarrow, MatrixBuilder, rowCount, rowLength, type SparseMatrix } from "../../sparse/csr.js";

/** The weights that a row keeps: its `most` largest, of those above `least` logits. */
interface Quota {
  readonly least: number;
  readonly most: number;
}

/** Groups have a quota of their own: their weights are smaller, but each counts for many categories. */
export interface Pruning {
  readonly categories: Quota;
  readonly groups: Quota;
}

/** So few columns make a row of a few cache lines, which is as quick whole as pruned. */
const MAX_TINY_COLUMNS = 128;
const TINY: Pruning = { categories: { least: 0.15, most: 128 }, groups: { least: 0.1, most: 128 } };
const NARROW: Pruning = {
  categories: { least: 0.7, most: 128 },
  groups: { least: 0.3, most: 64 },
};
const WIDE: Pruning = {
  categories: { least: 0.5, most: 48 },
  groups: { least: 0.3, most: 24 },
};
/** Terms known only by hearsay are many and rare, and have their vectors to speak for them. */
const HEARSAY: Pruning = { categories: { least: 0.5, most: 5 }, groups: { least: 0.3, most: 2 } };

/** A 4-gram's own row is read only for unknown words. */
const GRAM: Pruning = { categories: { least: 0.6, most: 12 }, groups: { least: 0.3, most: 6 } };
/** An expansion is a mean of many rows, so its weights are small and many. */
const EXPANSION: Pruning = { categories: { least: 0.04, most: 128 }, groups: { least: 0.02, most: 96 } };

function pruningFor(columnCount: number): Pruning {
  return columnCount <= MAX_TINY_COLUMNS ? TINY : isNarrow(columnCount) ? NARROW : WIDE;
}

function endPruned(
  builder: MatrixBuilder,
  sum: Accumulator,
  competing: number,
  { categories, groups }: Pruning,
): void {
  sum.addLargest(builder, categories.most, categories.least, 0, competing);
  sum.addLargest(builder, groups.most, groups.least, competing);
  builder.endRow();
  sum.clear();
}

interface FoldInput {
  readonly parts: SparseMatrix;
  readonly svmWeights: SparseMatrix;
  /** What each column's SVM counts for. */
  readonly svmFactors: Float32Array;
  readonly centroids: SparseMatrix;
  readonly centroidFactor: number;
  readonly likelihoods: SparseMatrix;
  readonly likelihoodFactor: number;
  readonly columnCount: number;
  /** Default: by the number of columns. */
  readonly pruning?: Pruning;
  /** The rows of the terms that no training document holds. */
  readonly hearsay: Slice;
  readonly gramStart: number;
  /** If given, rows with a 0 here are left empty. */
  readonly wanted?: Uint8Array;
}

/** Each row's final weights: those of its parts in the SVMs, and its own in the word profiles. */
export function foldRows(input: FoldInput & Slice): SparseMatrix {
  const { parts, svmWeights, svmFactors, centroids, columnCount, hearsay } = input;
  const sum = new Accumulator(columnCount);
  const builder = new MatrixBuilder();
  for (let row = input.from; row < input.to; row++) {
    if (input.wanted?.[row] === 0) {
      builder.endRow();
      continue;
    }
    for (let at = parts.offsets[row]; at < parts.offsets[row + 1]; at++)
      sum.addRow(svmWeights, parts.columns[at], parts.values[at]);
    for (let i = 0; i < sum.size; i++) sum.sums[sum.columns[i]] *= svmFactors[sum.columns[i]];
    sum.addRow(centroids, row, input.centroidFactor);
    sum.addRow(input.likelihoods, row, input.likelihoodFactor);
    const isHearsay = row >= hearsay.from && row < hearsay.to;
    endPruned(
      builder,
      sum,
      centroids.columnCount,
      isHearsay ? HEARSAY : row >= input.gramStart ? GRAM : pruningFor(columnCount),
    );
  }
  return builder.finish(columnCount);
}

/** A row for each term that has associations: what its expansion would add up from the terms' rows. */
export function foldExpansions(
  termRows: SparseMatrix,
  competing: number,
  associations: SparseMatrix,
  topN: number,
): SparseMatrix {
  const { columnCount } = termRows;
  const sum = new Accumulator(columnCount);
  const builder = new MatrixBuilder();
  for (let term = 0; term < rowCount(associations); term++) {
    if (rowLength(associations, term) === 0) continue;
    forEachShare(associations, term, topN, (other, share) => sum.addRow(termRows, other, share));
    endPruned(builder, sum, competing, EXPANSION);
  }
  return builder.finish(columnCount);
}
