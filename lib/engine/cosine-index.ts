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
 * An index that finds which of some unit vectors, with no negative values, are nearest to a query. Few vectors
 * get dense rows for SIMD; many get sorted rows, so that a search can read the heaviest postings and rescore.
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
