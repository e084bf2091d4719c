// Flags are binary classifiers beside the topics. Each is linear over the ad's own query, and the pairs of its tokens:
//   log-odds = bias + Σ weights / √(distinct terms + 2) + topic weight · √P(a topic that raises it)
import type { SparseMatrix } from "../../sparse/csr.js";
import type { Queries } from "../../sparse/queries.js";
import { checkMatrix, expect } from "../../storage/checks.js";
import { BigramFinder, type Bigrams, PAIR } from "../../text/bigrams.js";
import { ABSENT, PairTable } from "../../text/pair-table.js";
import type { Vectorizer } from "../../text/vectorizer.js";

/** Of a user's own. */
export const MAX_FLAGS = 64;

export interface Flags {
  readonly names: readonly string[];
  /** The flags' own bigrams. Their rows follow the terms'. */
  readonly bigrams: Bigrams;
  /** Row × flag, dense, in units of each flag's scale. */
  readonly cells: Int8Array;
  readonly scales: Float32Array;
  readonly biases: Float32Array;
  /** Node × flag: the share of a class's ads that raise it. Empty unless the classes are the starter's topics. */
  readonly topicShares: SparseMatrix;
  readonly topicWeight: number;
}

/** As if each ad had this many more terms, so that a lone word does not decide too much. */
const PSEUDO_TERMS = 2;

/** An ad's binary features: which terms and bigrams it has, however often. */
export class FlagFeatures {
  /** Of the latest ad. */
  rows: Int32Array = new Int32Array(0);
  size = 0;
  /** The value of each of them. */
  value = 0;
  readonly finder: BigramFinder;
  /** For each bigram, the number of the latest ad that had it. */
  private readonly seen: Float64Array;
  private ads = 0;

  constructor(
    bigrams: Bigrams,
    private readonly terms: number,
    rowCount: number,
  ) {
    this.finder = new BigramFinder(bigrams);
    this.seen = new Float64Array(rowCount - terms);
  }

  /** For the ad that `vectorizer` has just appended to `queries`. */
  read({ tokenizer, tokenCount }: Vectorizer, queries: Queries): void {
    if (this.rows.length < 2 * tokenCount) this.rows = new Int32Array(4 * tokenCount);
    const { rows, finder, seen, terms } = this;
    let size = 0;
    for (let at = queries.start; at < queries.size; at++)
      if (queries.rows[at] < terms) rows[size++] = queries.rows[at];
    this.value = 1 / Math.sqrt(size + PSEUDO_TERMS);
    const ad = ++this.ads;
    for (let at = 0, end = finder.find(tokenizer.tokens, tokenCount); at < end; at += PAIR) {
      const row = finder.rows.get(finder.pairs[at], finder.pairs[at + 1]);
      if (row === ABSENT || seen[row - terms] === ad) continue;
      seen[row - terms] = ad;
      rows[size++] = row;
    }
    this.size = size;
  }
}

export class FlagScorer {
  readonly features: FlagFeatures;

  constructor(
    private readonly flags: Flags,
    terms: number,
  ) {
    this.features = new FlagFeatures(flags.bigrams, terms, flags.cells.length / flags.names.length);
  }

  /** Writes each flag's log-odds, but for its topic term, to the ad's row of `out`. */
  score(vectorizer: Vectorizer, queries: Queries, out: Float32Array, ad: number): void {
    this.features.read(vectorizer, queries);
    const { rows, size, value } = this.features;
    const { cells, scales, biases } = this.flags;
    const count = scales.length;
    for (let flag = 0; flag < count; flag++) {
      let sum = 0;
      for (let at = 0; at < size; at++) sum = (sum + cells[(Math.imul(rows[at], count) + flag) | 0]) | 0;
      out[ad * count + flag] = biases[flag] + sum * value * scales[flag];
    }
  }

  /** What each row of the latest ad adds to a flag's log-odds. */
  contributions(flag: number): [row: number, amount: number][] {
    const { rows, size, value } = this.features;
    const { cells, scales } = this.flags;
    return Array.from(rows.subarray(0, size), (row) => [
      row,
      value * scales[flag] * cells[row * scales.length + flag],
    ]);
  }
}

export function checkFlags(flags: Flags, terms: number, nodeCount: number): void {
  const part = "the flags";
  const { names, bigrams, cells, scales, biases, topicShares } = flags;
  const rows = cells.length / names.length;
  expect(Number.isInteger(rows) && rows >= terms, part);
  expect(scales.length === names.length && biases.length === names.length, part);
  expect(PairTable.isSound(bigrams.rows, terms, rows), part);
  checkMatrix(topicShares, nodeCount, names.length, part);
}
