import { chooseEngine, type EngineOptions, optionsOf } from "../../../engine/choose.js";
import { exactSearch, type Index } from "../../../engine/engine.js";
import type { Slice } from "../../../parallel/workers.js";
import { MatrixBuilder, rowCount, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import { Queries } from "../../../sparse/queries.js";
import type { TrainingContext } from "../../training/trainer.js";
import { type Columns, withGroups } from "../columns.js";

interface RivalsInput {
  readonly engine: EngineOptions;
  readonly index: Index;
  readonly documents: SparseMatrix;
  readonly top: number;
  readonly rerankMargin?: number;
}

const BLOCK = 256;

/** Document × its `top` best columns in an index. */
export function nearestColumns({
  engine,
  index,
  documents,
  top,
  rerankMargin = Number.POSITIVE_INFINITY,
  from,
  to,
}: RivalsInput & Slice): SparseMatrix {
  const searcher = chooseEngine(engine).searcher(index);
  const options = { ...exactSearch(top), fullScanThreshold: 0, rerankMargin };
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

const MAX_RIVALS = 40;
const MIN_RIVALS = 8;
/** A large corpus has fewer for each example, to keep the entries of all rivals within this. */
const RIVAL_BUDGET = 15_000_000;
/** In cosines. A category further than this below the nearest is no rival, unless too few are nearer. */
const RIVAL_WINDOW = 0.1;

/** Column × the examples that could be taken for its own. Training on these alone keeps it linear in the corpus. */
export async function findRivals(
  documents: SparseMatrix,
  index: Index,
  columns: Columns,
  context: TrainingContext,
): Promise<SparseMatrix> {
  const top = Math.max(MIN_RIVALS, Math.min(MAX_RIVALS, Math.round(RIVAL_BUDGET / documents.columns.length)));
  const input = { engine: optionsOf(context.engine), index, documents, top, rerankMargin: RIVAL_WINDOW };
  const nearest = await context.workers.overSlices(nearestColumns, input, rowCount(documents), (done) =>
    context.onProgress("finding rivals", done),
  );
  return transpose(...nearest.map((part) => withGroups(part, columns)));
}
