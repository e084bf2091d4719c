import { DELIMITER_COUNT } from "../tokens.js";
import type { TokenStream } from "./token-stream.js";

/** An n-gram of `length` words. It occurs at the stream positions `starts[from]` up to `starts[to]`, which ascend. */
export interface NGram {
  readonly starts: Uint32Array;
  from: number;
  to: number;
  length: number;
}

/**
 * Enumerates a stream's distinct n-grams by suffix sorting: an MSD radix sort of the positions, one word at a
 * time. Each n-gram's occurrences are then one range of the array, so no hash table of n-grams is needed.
 */
export class SuffixArray {
  private readonly nGram: NGram;
  /** Where each word's range begins. */
  private readonly offsets: Uint32Array;
  /** Pairs of a position and a word, which sort as 64-bit keys with no comparison callback. */
  private readonly halves: Uint32Array;
  private readonly keys: BigUint64Array;

  constructor(private readonly stream: TokenStream) {
    const { forms, wordOfForm } = stream;
    const offsets = new Uint32Array(stream.keys.length + 1);
    for (let at = 0; at < forms.length; at++)
      if (forms[at] >= DELIMITER_COUNT) offsets[wordOfForm[forms[at]] + 1]++;
    this.keys = new BigUint64Array(offsets.reduce((max, count) => Math.max(max, count)));
    this.halves = new Uint32Array(this.keys.buffer);
    for (let word = 1; word < offsets.length; word++) offsets[word] += offsets[word - 1];

    const starts = new Uint32Array(offsets[offsets.length - 1]);
    const next = offsets.slice();
    for (let at = 0; at < forms.length; at++)
      if (forms[at] >= DELIMITER_COUNT) starts[next[wordOfForm[forms[at]]]++] = at;
    this.offsets = offsets;
    this.nGram = { starts, from: 0, to: 0, length: 0 };
  }

  /**
   * Visits the unigrams in the order of their keys, and depth-first the extensions of any n-gram for which
   * `visit` returns true. Extending re-sorts positions in place, so a later `walk` would not find them in text order.
   */
  walk(visit: (nGram: NGram) => boolean): void {
    for (let word = DELIMITER_COUNT; word < this.stream.keys.length; word++)
      this.descend(this.offsets[word], this.offsets[word + 1], 1, visit);
  }

  private descend(from: number, to: number, length: number, visit: (nGram: NGram) => boolean): void {
    const { nGram, halves } = this;
    const { starts } = nGram;
    const { forms, wordOfForm } = this.stream;
    nGram.from = from;
    nGram.to = to;
    nGram.length = length;
    if (!visit(nGram)) return;

    if (to - from > 1) {
      for (let i = 0; i < to - from; i++) {
        halves[2 * i] = starts[from + i];
        halves[2 * i + 1] = wordOfForm[forms[starts[from + i] + length]];
      }
      this.keys.subarray(0, to - from).sort();
      for (let i = 0; i < to - from; i++) starts[from + i] = halves[2 * i];
    }
    for (let start = from, end = from; start < to; start = end) {
      const word = wordOfForm[forms[starts[start] + length]];
      while (++end < to && wordOfForm[forms[starts[end] + length]] === word);
      if (word >= DELIMITER_COUNT) this.descend(start, end, length + 1, visit);
    }
  }
}
