import { chooseEngine, type EngineOptions } from "../../engine/choose.js";
import { exactSearch, type Index } from "../../engine/engine.js";
import { MatrixBuilder, type SparseMatrix } from "../../engine/matrix.js";
import { Queries } from "../../engine/queries.js";
import type { Slice, Task } from "../../workers.js";

interface RivalsInput {
  readonly engine: EngineOptions;
  readonly index: Index;
  readonly documents: SparseMatrix;
  readonly top: number;
}

const BLOCK = 256;

/** Document × its `top` best columns in an index. */
export function nearestColumns({
  engine,
  index,
  documents,
  top,
  from,
  to,
}: RivalsInput & Slice): SparseMatrix {
  const searcher = chooseEngine(engine).searcher(index);
  const options = { ...exactSearch(top), weak: 0 };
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
  return builder.finish(index.refinement?.biases.length ?? index.matrix.columnCount);
}

export const NEAREST_COLUMNS: Task<RivalsInput & Slice, SparseMatrix> = {
  module: "classify/auto/rivals.js",
  run: nearestColumns,
};
