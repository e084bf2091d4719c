import { range, sharedArray } from "../../../arrays.js";
import { keepLargest } from "../../../sparse/accumulator.js";
import { rowCount, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import { centroids } from "../../training/centroids.js";

/** Both are feature × class, with the same sparsity pattern. A "row" below is a feature. */
export interface CentroidsAndBayes {
  /** Rocchio: the class's mean tf-idf vector, at unit length. */
  readonly centroids: SparseMatrix;
  /** Multinomial, with Jelinek-Mercer smoothing: ln(1 + classOdds · P(row | class) / P(row)). */
  readonly naiveBayes: SparseMatrix;
}

/** Static index pruning: a row keeps the classes in which it weighs most. */
const MAX_POSTINGS = 256;
/** `classOdds` is (1 − λ) / λ; `priorTotal` is P(row)'s pseudo-count. Refitted by bench/fit/hyperparameters.ts. */
export const BAYES_SMOOTHING = { classOdds: 4, priorTotal: 0.4 };

export function fitCentroidsAndBayes(
  documents: SparseMatrix,
  members: SparseMatrix,
  classCount: number,
): CentroidsAndBayes {
  const byRow = transpose(centroids(documents, members, range(classCount)));
  const kept = keepLargest(byRow, MAX_POSTINGS);
  const naiveBayes = logRatios(kept, totalsByColumn(byRow), totalsByColumn(documents), BAYES_SMOOTHING);
  return { centroids: kept, naiveBayes };
}

/** Naive Bayes's weights, from row × class sums, each class's total, and each row's total in all documents. */
export function logRatios(
  sums: SparseMatrix,
  classTotals: Float64Array,
  rowTotals: Float64Array,
  { classOdds, priorTotal }: typeof BAYES_SMOOTHING,
): SparseMatrix {
  const total = rowTotals.reduce((sum, value) => sum + value, 0);
  const values = sharedArray(Float32Array, sums.values.length);
  for (let row = 0; row < rowCount(sums); row++) {
    const overall = (rowTotals[row] + priorTotal) / total;
    for (let at = sums.offsets[row]; at < sums.offsets[row + 1]; at++)
      values[at] = Math.log(1 + (classOdds * sums.values[at]) / classTotals[sums.columns[at]] / overall);
  }
  return { ...sums, values };
}

export function totalsByColumn({ columnCount, columns, values }: SparseMatrix): Float64Array {
  const totals = new Float64Array(columnCount);
  for (let at = 0; at < columns.length; at++) totals[columns[at]] += values[at];
  return totals;
}
