import { Accumulator } from "../../sparse/accumulator.js";
import { MatrixBuilder, type SparseMatrix } from "../../sparse/csr.js";

/** Rocchio centroids: for each of `rows` in `members`, which is class × document, the unit mean of its documents. */
export function centroids(
  documents: SparseMatrix,
  members: SparseMatrix,
  rows: Iterable<number>,
): SparseMatrix {
  const sum = new Accumulator(documents.columnCount);
  const builder = new MatrixBuilder();
  for (const row of rows) {
    for (let at = members.offsets[row]; at < members.offsets[row + 1]; at++)
      sum.addRow(documents, members.columns[at], 1);
    sum.drainInto(builder, 1 / sum.norm());
  }
  return builder.finish(documents.columnCount);
}
