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
  /** Row × flag, dense, in units of each flag's scale, and then `CELL_PADDING`. */
  readonly cells: Int8Array;
  readonly scales: Float32Array;
  readonly biases: Float32Array;
  /** Node × flag: the share of a class's ads that raise it. Empty unless the classes are the starter's topics. */
  readonly topicShares: SparseMatrix;
  readonly topicWeight: number;
}

/** As if each ad had this many more features, so that a lone word does not decide too much. */
const PSEUDO_FEATURES = 2;

const MAX_STAMP = 255;
/** So many bytes can be added up in 16 bits. */
const ROWS_PER_SUM = 256;
/** The cells are read four at a time, so up to this many past the last row. */
export const CELL_PADDING = 3;

/** An ad's binary features: which terms and bigrams it has, however often. */
export class FlagFeatures {
  /** Of the latest ad. */
  rows: Int32Array = new Int32Array(0);
  size = 0;
  /** The value of each of them. */
  value = 0;
  readonly finder: BigramFinder;
  /** For each row plus 1, the stamp of the latest ad that had it. It is bytes, so that it stays in cache. */
  private readonly seen: Uint8Array;
  private stamp = 0;

  constructor(
    private readonly rowsOf: Pick<Flags, "bigrams" | "idiomStart">,
    private readonly terms: number,
    rowCount: number,
  ) {
    this.finder = new BigramFinder(rowsOf.bigrams);
    this.seen = new Uint8Array(rowCount + 1);
  }

  read(tokens: Int32Array, count: number): void {
    if (this.rows.length < 2 * count) this.rows = new Int32Array(4 * count);
    const { rows, finder, seen, terms } = this;
    this.stamp = (this.stamp % MAX_STAMP) + 1;
    const { stamp } = this;
    if (stamp === 1) seen.fill(0);
    // The tokens, and after them the bigrams. Then repeats and what is no row are dropped in place.
    for (let at = 0; at < count; at++)
      rows[at] = tokens[at] | (tokens[at] >> 31) | ((terms - 1 - tokens[at]) >> 31);
    let end = count;
    for (let at = 0, found = finder.find(tokens, count); at < found; at += PAIR) {
      const row = finder.rows.get(finder.pairs[at], finder.pairs[at + 1]);
      const second = finder.pairs[at + 2];
      if (row >= this.rowsOf.idiomStart) rows[second - 1] = rows[second] = ABSENT;
      rows[end++] = row;
    }
    let size = 0;
    // `ABSENT` counts as seen. A branch here would be mispredicted.
    seen[ABSENT + 1] = stamp;
    for (let at = 0; at < end; at++) {
      const row = rows[at];
      rows[size] = row;
      size = (size + +(seen[row + 1] !== stamp)) | 0;
      seen[row + 1] = stamp;
    }
    this.size = size;
    this.value = 1 / Math.sqrt(size + PSEUDO_FEATURES);
  }
}

export class FlagScorer {
  readonly features: FlagFeatures;
  private readonly cells: DataView;
  private readonly sums: Int32Array;
  private readonly all: readonly number[];

  constructor(
    private readonly flags: Flags,
    terms: number,
  ) {
    this.features = new FlagFeatures(flags, terms, rowCountOf(flags));
    this.cells = new DataView(flags.cells.buffer, flags.cells.byteOffset, flags.cells.length);
    this.all = [...flags.names.keys()];
    this.sums = new Int32Array(flags.names.length + CELL_PADDING);
  }

  /** Writes each flag's log-odds, but for its topic term, to the ad's row of `out`. Only those of `wanted` are sure to be right. */
  score({ tokenizer, tokenCount }: Vectorizer, out: Float32Array, ad: number, wanted = this.all): void {
    if (wanted.length > 0) this.features.read(tokenizer.tokens, tokenCount);
    const { size, value } = this.features;
    const { scales, biases } = this.flags;
    const { sums } = this;
    const count = scales.length;
    for (let at = 0, next = 0; at < wanted.length; at++) {
      if (wanted[at] < next) continue;
      for (let from = 0; from < size; from += ROWS_PER_SUM)
        this.addFour(wanted[at], from, Math.min(size, from + ROWS_PER_SUM));
      next = wanted[at] + 4;
    }
    for (let flag = 0; flag < count; flag++) {
      out[ad * count + flag] = biases[flag] + sums[flag] * value * scales[flag];
      sums[flag] = 0;
    }
  }

  /** Adds up four flags' cells at once (SWAR), each offset by 128 so that none borrows from the next. */
  private addFour(flag: number, from: number, to: number): void {
    const { cells, sums } = this;
    const { rows } = this.features;
    const count = this.flags.scales.length;
    let even = 0;
    let odd = 0;
    for (let at = from; at < to; at++) {
      const four = cells.getInt32((Math.imul(rows[at], count) + flag) | 0, true) ^ 0x80808080;
      even = (even + (four & 0xff00ff)) | 0;
      odd = (odd + ((four >>> 8) & 0xff00ff)) | 0;
    }
    const offset = 128 * (to - from);
    sums[flag] += (even & 0xffff) - offset;
    sums[flag + 1] += (odd & 0xffff) - offset;
    sums[flag + 2] += (even >>> 16) - offset;
    sums[flag + 3] += (odd >>> 16) - offset;
  }

  /** In units of the flag's scale. */
  weightOf(row: number, flag: number): number {
    return this.flags.cells[row * this.flags.scales.length + flag];
  }
}

function rowCountOf({ cells, names }: Flags): number {
  return (cells.length - CELL_PADDING) / names.length;
}

export function checkFlags(flags: Flags, terms: number, nodeCount: number): void {
  const part = "the flags";
  const { names, bigrams, scales, biases, topicShares } = flags;
  const rows = rowCountOf(flags);
  expect(Number.isInteger(rows) && rows >= terms && flags.idiomStart >= terms, part);
  expect(scales.length === names.length && biases.length === names.length, part);
  expect(PairTable.isSound(bigrams.rows, terms, rows), part);
  checkMatrix(topicShares, nodeCount, names.length, part);
}
