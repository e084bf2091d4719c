// Flags are binary classifiers beside the topics. Each is linear over the tokens that the ad's query was made of:
//   log-odds = bias + Σ weights / √(features + 2) + topic weight · √P(a topic that raises it)
import type { SparseMatrix } from "../../sparse/csr.js";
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
  /** The rows from this one on are idioms, such as "root beer", whose words do not count on their own. */
  readonly idiomStart: number;
  /** Row × flag, dense, in units of each flag's scale. */
  readonly cells: Int8Array;
  readonly scales: Float32Array;
  readonly biases: Float32Array;
  /** Node × flag: the share of a class's ads that raise it. Empty unless the classes are the starter's topics. */
  readonly topicShares: SparseMatrix;
  readonly topicWeight: number;
}

/** As if each ad had this many more features, so that a lone word does not decide too much. */
const PSEUDO_FEATURES = 2;

const MAX_ADS = 2 ** 30;

/** An ad's binary features: which terms and bigrams it has, however often. */
export class FlagFeatures {
  /** Of the latest ad. */
  rows: Int32Array = new Int32Array(0);
  size = 0;
  /** The value of each of them. */
  value = 0;
  readonly finder: BigramFinder;
  /** For each row, the number of the latest ad that had it. */
  private readonly seen: Int32Array;
  private ad = 0;

  constructor(
    private readonly rowsOf: Pick<Flags, "bigrams" | "idiomStart">,
    private readonly terms: number,
    rowCount: number,
  ) {
    this.finder = new BigramFinder(rowsOf.bigrams);
    this.seen = new Int32Array(rowCount);
  }

  read(tokens: Int32Array, count: number): void {
    if (this.rows.length < 2 * count) this.rows = new Int32Array(4 * count);
    if (this.ad === MAX_ADS) {
      this.seen.fill(0);
      this.ad = 0;
    }
    const { rows, finder, seen, terms } = this;
    const ad = ++this.ad;
    // The tokens, and after them the bigrams. Then repeats and what is no row are dropped in place.
    for (let at = 0; at < count; at++) rows[at] = tokens[at] < terms ? tokens[at] : ABSENT;
    let end = count;
    for (let at = 0, found = finder.find(tokens, count); at < found; at += PAIR) {
      const row = finder.rows.get(finder.pairs[at], finder.pairs[at + 1]);
      const second = finder.pairs[at + 2];
      if (row >= this.rowsOf.idiomStart) rows[second - 1] = rows[second] = ABSENT;
      rows[end++] = row;
    }
    let size = 0;
    for (let at = 0; at < end; at++) {
      const row = rows[at];
      if (row < 0 || seen[row] === ad) continue;
      seen[row] = ad;
      rows[size++] = row;
    }
    this.size = size;
    this.value = 1 / Math.sqrt(size + PSEUDO_FEATURES);
  }
}

export class FlagScorer {
  readonly features: FlagFeatures;

  constructor(
    private readonly flags: Flags,
    terms: number,
  ) {
    this.features = new FlagFeatures(flags, terms, flags.cells.length / flags.names.length);
  }

  /** Writes each flag's log-odds, but for its topic term, to the ad's row of `out`. */
  score({ tokenizer, tokenCount }: Vectorizer, out: Float32Array, ad: number): void {
    this.features.read(tokenizer.tokens, tokenCount);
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
  expect(Number.isInteger(rows) && rows >= terms && flags.idiomStart >= terms, part);
  expect(scales.length === names.length && biases.length === names.length, part);
  expect(PairTable.isSound(bigrams.rows, terms, rows), part);
  checkMatrix(topicShares, nodeCount, names.length, part);
}
