import { range } from "../../arrays.js";
import { cosineIndex } from "../../engine/cosine-index.js";
import { MatrixBuilder, rowCount, type SparseMatrix } from "../../sparse/csr.js";
import type { Trainer } from "../training/trainer.js";
import type { KnnWeights } from "./knn.js";
import { publishedTrainer } from "./trainer.js";

export const trainKnn: Trainer = publishedTrainer(
  "knn",
  (documents, labels): KnnWeights => {
    // Among equally near documents the engine takes the first, which should be that of the smaller path.
    const firstLabel = (document: number): number => labels.columns[labels.offsets[document]];
    const order = range(rowCount(labels)).sort((left, right) => firstLabel(left) - firstLabel(right));
    return { index: cosineIndex(selectRows(documents, order)), labels: selectRows(labels, order) };
  },
  2,
);

function selectRows({ columnCount, offsets, columns, values }: SparseMatrix, rows: number[]): SparseMatrix {
  const builder = new MatrixBuilder();
  for (const row of rows) {
    for (let at = offsets[row]; at < offsets[row + 1]; at++) builder.add(columns[at], values[at]);
    builder.endRow();
  }
  return builder.finish(columnCount);
}
