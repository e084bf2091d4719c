import { sharedArray } from "../arrays.js";
import { hashPair, PairTable } from "./pair-table.js";

/** Pairs of terms that have a row of their own. */
export interface Bigrams {
  /** `PairTable` slots, from two terms to their row. */
  readonly rows: Int32Array;
  /** A Bloom filter of the pairs. Most pairs in a text have no row, and this says so without a cache miss. */
  readonly filter: Int32Array;
}

const PAIRS_PER_FILTER_WORD = 4;

/** A blocked Bloom filter with k = 2: both of a pair's bits lie in one 32-bit word. */
function filterBits(hash: number): number {
  return (1 << (hash >>> 5)) | (1 << hash);
}

function filterShift(filter: Int32Array): number {
  return Math.clz32(filter.length) + 1;
}

export function packBigrams(rows: PairTable): Bigrams {
  const filter = sharedArray(Int32Array, 2 ** Math.ceil(Math.log2(2 + rows.size / PAIRS_PER_FILTER_WORD)));
  rows.forEach((first, second) => {
    const hash = hashPair(first, second);
    filter[hash >>> filterShift(filter)] |= filterBits(hash);
  });
  return { rows: rows.trimmed(), filter };
}

/** The stride of `BigramFinder.pairs`: a pair's two terms, then the position of the second in the text. */
export const PAIR = 3;

/** Finds the pairs of neighbouring tokens that may have a row. */
export class BigramFinder {
  readonly rows: PairTable;
  pairs = new Int32Array(0);
  private readonly filter: Int32Array;

  constructor({ rows, filter }: Bigrams) {
    this.rows = new PairTable(rows);
    this.filter = filter;
  }

  /** Fills `pairs` with those that pass the filter, and returns the length used: `PAIR` times their number. */
  find(tokens: Int32Array, count: number): number {
    if (this.pairs.length < PAIR * count) this.pairs = new Int32Array(2 * PAIR * count);
    const { pairs, filter } = this;
    const shift = filterShift(filter);
    let size = 0;
    for (let i = 1; i < count; i++) {
      const hash = hashPair(tokens[i - 1], tokens[i]);
      pairs[size] = tokens[i - 1];
      pairs[size + 1] = tokens[i];
      pairs[size + 2] = i;
      size += Math.imul(PAIR, +((filterBits(hash) & ~filter[hash >>> shift]) === 0));
    }
    this.rows.prefetch(pairs, size, PAIR);
    return size;
  }
}
