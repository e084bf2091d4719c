import { Accumulator } from "../../../sparse/accumulator.js";
import { rowLength, type SparseMatrix } from "../../../sparse/csr.js";

/** How many pairs of examples the guess for a rare row is worth. */
const PRIOR_PAIRS = 4;

/**
 * How well each row tells categories apart, by how often two examples that hold it share one. A rare word of
 * sales talk has a high idf, but a low focus. `members` lists the examples of the first `categories` columns.
 */
export function focusOfRows(
  documents: SparseMatrix,
  members: SparseMatrix,
  categories: number,
): Float64Array {
  const frequencies = new Float64Array(documents.columnCount);
  const sharedPairs = new Float64Array(documents.columnCount);
  const counts = new Accumulator(documents.columnCount);
  const meanSize = members.offsets[categories] / categories;
  for (let category = 0; category < categories; category++) {
    for (const example of members.columns.subarray(
      members.offsets[category],
      members.offsets[category + 1],
    )) {
      for (let at = documents.offsets[example]; at < documents.offsets[example + 1]; at++)
        counts.add(documents.columns[at], 1);
    }
    // Pairs come cheap in a large category.
    const worth = meanSize / rowLength(members, category);
    for (const row of counts.columns.subarray(0, counts.size)) {
      frequencies[row] += counts.sums[row];
      sharedPairs[row] += worth * counts.sums[row] * (counts.sums[row] - 1);
    }
    counts.clear();
  }
  return frequencies.map((frequency, row) => {
    const chance =
      (sharedPairs[row] + PRIOR_PAIRS / Math.sqrt(categories)) / (frequency * (frequency - 1) + PRIOR_PAIRS);
    return Math.log(1 + chance * categories);
  });
}
