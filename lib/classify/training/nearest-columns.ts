import { chooseEngine, type EngineOptions } from "../../engine/choose.js";
import { exactSearch, type Index } from "../../engine/engine.js";
import type { Slice } from "../../parallel/workers.js";
import { MatrixBuilder, rowCount, type SparseMatrix } from "../../sparse/csr.js";
import { Queries } from "../../sparse/queries.js";

interface NearestInput extends Partial<Slice> {
  readonly engine: EngineOptions;
  readonly index: Index;
  readonly documents: SparseMatrix;
  readonly top: number;
  readonly rerankMargin?: number;
  /** Default 0: in a wide matrix, only the columns that a document reaches are scored. */
  readonly fullScanThreshold?: number;
}

const BLOCK = 256;

/** Top-k search of an index: a matrix of document × its `top` best columns, with their scores, best first. */
export function nearestColumns(input: NearestInput): SparseMatrix {
  const { index, documents, top, rerankMargin = Number.POSITIVE_INFINITY, fullScanThreshold = 0 } = input;
  const { from = 0, to = rowCount(documents) } = input;
  const searcher = chooseEngine(input.engine).searcher(index);
  const options = { ...exactSearch(top), fullScanThreshold, rerankMargin };
  const queries = new Queries();
  const builder = new MatrixBuilder();
  for (let first = from; first < to; first += BLOCK) {
    queries.clear();
    for (let document = first; document < Math.min(first + BLOCK, to); document++) {
      for (let at = documents.offsets[document]; at < documents.offsets[document + 1]; at++)
        queries.add(documents.columns[at], documents.values[at]);
      queries.endQuery();
    }
    const { found, columns, scores } = searcher.search(queries, options);
    for (let query = 0; query < queries.count; query++) {
      for (let hit = query * top; hit < query * top + found[query]; hit++)
        builder.add(columns[hit], scores[hit]);
      builder.endRow();
    }
  }
  searcher.close();
  return builder.finish(index.reranking?.biases.length ?? index.matrix.columnCount);
}
