import {
  isNarrow,
  rowCount,
  type SparseMatrix,
  sortRowsByValue,
  transpose,
  withDenseRows,
} from "../sparse/csr.js";
import { exactSearch, type Index, type SearchOptions } from "./engine.js";

export interface CosineIndex extends Omit<Index, "reranking"> {
  readonly matrix: SparseMatrix;
}

/**
 * An inverted index for cosine nearest-neighbour search over non-negative unit vectors. A narrow one gets dense
 * rows for SIMD; a wide one gets impact-ordered postings, so that a search can stop early and rescore its hits.
 */
export function cosineIndex(vectors: SparseMatrix): CosineIndex {
  const byTerm = transpose(vectors);
  return isNarrow(rowCount(vectors))
    ? { matrix: withDenseRows(byTerm) }
    : { matrix: sortRowsByValue(byTerm), transposed: vectors };
}

export function cosineSearch(top: number, postingBudget: number): SearchOptions {
  return { ...exactSearch(top), postingBudget };
}
