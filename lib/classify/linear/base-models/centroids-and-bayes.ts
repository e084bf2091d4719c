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
  const columnTotals = totalsByColumn(byRow);
  const rowTotals = totalsByColumn(documents);
  const total = rowTotals.reduce((sum, value) => sum + value, 0);

  const { classOdds, priorTotal } = BAYES_SMOOTHING;
  const kept = keepLargest(byRow, MAX_POSTINGS);
  const values = sharedArray(Float32Array, kept.values.length);
  for (let row = 0; row < rowCount(kept); row++) {
    const overall = (rowTotals[row] + priorTotal) / total;
    for (let at = kept.offsets[row]; at < kept.offsets[row + 1]; at++) {
      values[at] = Math.log(1 + (classOdds * kept.values[at]) / columnTotals[kept.columns[at]] / overall);
    }
  }
  return { centroids: kept, naiveBayes: { ...kept, values } };
}

function totalsByColumn({ columnCount, columns, values }: SparseMatrix): Float64Array {
  const totals = new Float64Array(columnCount);
  for (let at = 0; at < columns.length; at++) totals[columns[at]] += values[at];
  return totals;
}
