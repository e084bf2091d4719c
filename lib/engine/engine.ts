import { sharedArray } from "../arrays.js";
import type { SparseMatrix } from "../sparse/csr.js";
import type { Vectors } from "../sparse/int8-vectors.js";
import type { PackedMatrix } from "../sparse/packed-csr.js";
import type { Queries } from "../sparse/queries.js";
import type { TopK } from "../sparse/top-k.js";

export const ENGINE_NAMES = ["native", "ts"] as const;
export type EngineName = (typeof ENGINE_NAMES)[number];

/** The only code that exists twice. It multiplies sparse queries by matrices, and knows nothing of ads. */
export interface Engine {
  readonly name: EngineName;
  /** The instruction set in use. */
  readonly kernel: string;
  /** Brings a whole file into memory. */
  load(path: string, inPlace: boolean): FileImage;
  /** The image that another thread loaded, with no copy. */
  join(handle: ImageHandle): FileImage;
  /** The index's arrays must lie in a file image or in shared memory. */
  searcher(index: Index): Searcher;
}

export type ImageHandle = number | SharedArrayBuffer;

export interface FileImage {
  readonly buffer: ArrayBufferLike;
  /** May be posted to another thread while this image is open. */
  readonly handle: ImageHandle;
  close(): void;
}

export interface Index {
  readonly matrix: SparseMatrix | PackedMatrix;
  /** Rescores the hits of a search cut short by `postingBudget`. The rows of `matrix` must be sorted by value. */
  readonly transposed?: SparseMatrix;
  readonly reranking?: Reranking;
}

/**
 * The second stage of a search. A column's score is its sparse sum, plus its bias, plus the sparse sums of its two
 * groups, plus its vector · the query's embedding (the weighted sum of its rows' vectors, at unit length).
 * Columns past the biases are groups: branches of the tree, which add to their classes' scores and are never hits.
 */
export interface Reranking {
  readonly dimensions: number;
  /** Rows past these have no vector. */
  readonly rowVectors: Vectors;
  readonly columnVectors: Vectors;
  readonly biases: Float32Array;
  /** Each class's small and large group, interleaved. Group g is column `biases.length + g`. */
  readonly groups: Uint32Array;
}

export const MAX_GROUPS = 2 ** 16;

export interface SearchOptions {
  /** How many hits a query may have. Without reranking, only columns with a sum above 0 are hits. */
  readonly top: number;
  /**
   * Early termination in a wide matrix with `transposed`: a query row of weight w reads only its first
   * 1 + budget · |w| / max |w| postings. The hits are then rescored exactly. 0 reads every posting.
   */
  readonly postingBudget: number;
  /** The columns that get the dense product: at least `top`, and all within this margin of the best. */
  readonly rerankMargin: number;
  /** Reranking a wide matrix scores every column if the best sum is below this, else only those the query reached. */
  readonly fullScanThreshold: number;
  /** Hits further than this below the best are left out. */
  readonly margin: number;
}

const NO_LIMIT = Number.POSITIVE_INFINITY;

/** The true best `top`, with no shortcut. */
export function exactSearch(top: number): SearchOptions {
  return { top, postingBudget: 0, rerankMargin: NO_LIMIT, fullScanThreshold: NO_LIMIT, margin: NO_LIMIT };
}

/** Query `i` has `found[i]` hits from slot `i * top`: best first, and the smaller column first among equals. */
export interface Hits {
  readonly found: Uint32Array;
  readonly columns: Uint32Array;
  readonly scores: Float32Array;
}

export interface Searcher {
  /** The hits are overwritten by the next search. */
  search(queries: Queries, options: SearchOptions): Hits;
  close(): void;
}

export function createHits(count: number, top: number): Hits {
  return {
    found: sharedArray(Uint32Array, count),
    columns: sharedArray(Uint32Array, count * top),
    scores: sharedArray(Float32Array, count * top),
  };
}

/** `hits` itself if it is large enough. */
export function hitsWithRoom(hits: Hits, count: number, top: number): Hits {
  if (count <= hits.found.length && Math.max(count, 1) * top <= hits.columns.length) return hits;
  return createHits(Math.max(count, hits.found.length), top);
}

/** Writes the entries of `best` as the hits of one query. */
export function writeHits(hits: Hits, query: number, top: number, best: TopK): void {
  const { ids, scores, size } = best.sort();
  for (let i = 0; i < size; i++) {
    hits.columns[query * top + i] = ids[i];
    hits.scores[query * top + i] = scores[i];
  }
  hits.found[query] = size;
}
