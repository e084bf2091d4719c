import { range, sharedArray } from "../../../arrays.js";
import { keepLargest } from "../../../sparse/accumulator.js";
import { rowCount, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import { centroids } from "../../training/centroids.js";

/** Two views of the words that each category uses. Both are row × competing column, with the same postings. */
export interface WordProfiles {
  /** Its mean tf-idf vector, at unit length. */
  readonly centroids: SparseMatrix;
  /** Naive Bayes: the logarithm of how much likelier a row is there than in the whole corpus. */
  readonly likelihoods: SparseMatrix;
}

/** A term that more categories than this use tells little about the rest. */
const MAX_POSTINGS = 256;
/** A category's own usage counts this many times that of the corpus, which smooths it. */
const OWN_ODDS = 4;
/** Added to every row's total, so that one stray use is no strong sign. */
const PRIOR_TOTAL = 0.4;

export function wordProfiles(
  documents: SparseMatrix,
  members: SparseMatrix,
  competing: number,
): WordProfiles {
  const byRow = transpose(centroids(documents, members, range(competing)));
  const columnTotals = totalsByColumn(byRow);
  const rowTotals = totalsByColumn(documents);
  const total = rowTotals.reduce((sum, value) => sum + value, 0);

  const kept = keepLargest(byRow, MAX_POSTINGS);
  const values = sharedArray(Float32Array, kept.values.length);
  for (let row = 0; row < rowCount(kept); row++) {
    const overall = (rowTotals[row] + PRIOR_TOTAL) / total;
    for (let at = kept.offsets[row]; at < kept.offsets[row + 1]; at++) {
      values[at] = Math.log(1 + (OWN_ODDS * kept.values[at]) / columnTotals[kept.columns[at]] / overall);
    }
  }
  return { centroids: kept, likelihoods: { ...kept, values } };
}

function totalsByColumn({ columnCount, columns, values }: SparseMatrix): Float64Array {
  const totals = new Float64Array(columnCount);
  for (let at = 0; at < columns.length; at++) totals[columns[at]] += values[at];
  return totals;
}
