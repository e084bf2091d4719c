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

/** Both of a pair's bits lie in one word of the filter. */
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
  return { rows: rows.slots, filter };
}

/** The numbers that describe a pair in `BigramFinder.pairs`: its two terms, and the place of the second. */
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

  /** Fills `pairs`, and returns how much of it. */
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
    this.rows.warm(pairs, size, PAIR);
    return size;
  }
}
