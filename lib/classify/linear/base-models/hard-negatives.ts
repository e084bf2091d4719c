import { sharedArray, sharedCopy } from "../../../arrays.js";
import { optionsOf } from "../../../engine/choose.js";
import type { Index } from "../../../engine/engine.js";
import { keepLargest } from "../../../sparse/accumulator.js";
import { rowCount, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import { paddedDimensions, type Vectors } from "../../../sparse/int8-vectors.js";
import { pack } from "../../../sparse/packed-csr.js";
import { nearestColumns } from "../../training/nearest-columns.js";
import type { TrainingContext } from "../../training/trainer.js";
import { type Columns, withGroups } from "../classes-and-groups.js";
import type { Features } from "../features/features.js";

/** Static index pruning: a term keeps only its heaviest classes, since the index is searched once per example. */
const MAX_POSTINGS = 64;
/** An example is a hard negative for its k nearest classes; k = BUDGET / (all examples' non-zeros), within bounds. */
const MIN_K = 8;
const MAX_K = 40;
const BUDGET = 15_000_000;
/** The embedding cosine is computed for the top k by sparse cosine, and for any class within this of the best. */
const RERANK_MARGIN = 0.1;

/** An index that scores a class by cos(tf-idf centroid) + `denseWeight` · cos(mean embedding). `centroids` is row × class. */
export function centroidIndex(
  centroids: SparseMatrix,
  classEmbeddings: Vectors,
  { dimensions, rowVectors }: Features,
  denseWeight = 0.5,
): Index {
  const { columnCount } = centroids;
  return {
    // The engine needs group columns, so one empty column serves as every class's group.
    matrix: pack({ ...keepLargest(centroids, MAX_POSTINGS), columnCount: columnCount + 1 }),
    reranking: {
      dimensions: paddedDimensions(dimensions),
      rowVectors,
      columnVectors: {
        cells: classEmbeddings.cells,
        scales: sharedCopy(classEmbeddings.scales.map((scale) => scale * denseWeight)),
      },
      biases: sharedArray(Float32Array, columnCount),
      groups: sharedArray(Uint32Array, 2 * columnCount),
    },
  };
}

/**
 * Hard negatives: for each class, the examples that have it among their k nearest centroids, and for each group,
 * those of its classes. With them, training costs examples × k, and not examples × classes.
 */
export async function mineHardNegatives(
  documents: SparseMatrix,
  index: Index,
  columns: Columns,
  context: TrainingContext,
): Promise<SparseMatrix> {
  const top = Math.max(MIN_K, Math.min(MAX_K, Math.round(BUDGET / documents.columns.length)));
  const input = { engine: optionsOf(context.engine), index, documents, top, rerankMargin: RERANK_MARGIN };
  const nearest = await context.workers.overSlices(nearestColumns, input, rowCount(documents), (done) =>
    context.onProgress("mining hard negatives", done),
  );
  return transpose(...nearest.map((slice) => withGroups(slice, columns)));
}
