// Turns a text in any language into numbers of words, making no string for a word that it has met before.
import { withRoom } from "../../arrays.js";
import { normalize } from "../analyzer.js";
import { mixFirst } from "../fingerprint.js";
import { ABSENT, PairTable } from "../pair-table.js";
import { FIELD_SEPARATOR, packTexts, type TextBatch, textAt, textStart } from "../text-batch.js";
import { FIELD_END, Tokenizer } from "../tokenizer.js";
import type { Dictionary } from "./dictionary.js";
import { isHiragana, Segmenter } from "./segmenter.js";
import { fold } from "./stemmers.js";
import { wordsOf } from "./words.js";

const isBetween = (unit: number, low: number, high: number): number =>
  ((low - 1 - unit) & (unit - high - 1)) >>> 31;
const FIELD_GAP = FIELD_SEPARATOR.charCodeAt(0);
/** Halfwidth katakana, and sound marks that stand apart from their kana. */
const needsNormalizing = (unit: number): boolean =>
  (unit >= 0xff66 && unit <= 0xff9f) || unit === 0x3099 || unit === 0x309a;
/** Han, hiragana, katakana or 々. It has no branch, as one between the scripts would be mispredicted. */
const isInRun = (unit: number): boolean =>
  (isBetween(unit, 0x3400, 0x9fff) |
    isBetween(unit, 0x3041, 0x3096) |
    isBetween(unit, 0x309d, 0x30fa) |
    isBetween(unit, 0x30fc, 0x30ff) |
    +(unit === 0x3005)) !==
  0;
/** The commonest marks of those scripts. A run goes on across them, so that a text has few runs. */
const isPunctuation = (unit: number): boolean =>
  unit < 0x3041
    ? unit >= 0x3000 && unit !== 0x3005 && unit <= 0x3011
    : unit >= 0xff01 && (unit <= 0xff0f || unit === 0xff1f);
/** Longer stretches of unknown katakana are cut. */
const MAX_SPELLING = 64;
const MAX_ENDINGS = 2;

/** By the first bytes of UTF-8, from kana to halfwidth forms. */
function mayHaveRuns(texts: TextBatch, index: number): boolean {
  const { bytes, ends } = texts;
  for (let at = textStart(texts, index); at < ends[index]; at++)
    if ((bytes[at] - 0xe3) >>> 0 <= 0xef - 0xe3) return true;
  return false;
}

export class WordScanner {
  /** Of the latest text: words' numbers, and `FIELD_END`s. */
  tokens: Int32Array = new Int32Array(0);
  private readonly tokenizer: Tokenizer;
  private readonly byText = new Map<string, number>();
  private segmenter?: Segmenter;
  /**
   * The latest text's runs of Chinese or Japanese, each ended by a 0, and the rest of it, with a field separator in
   * place of each. A real separator has an empty run.
   */
  private runs = new Uint16Array(0);
  private rest = { bytes: new Uint8Array(0) as Uint8Array, ends: new Uint32Array(1) };
  private merged: Int32Array = new Int32Array(0);
  /** A word's number by its node and a hash of its spelling. */
  private readonly bySpelling = new PairTable();

  /** `add` numbers a new word, given its folded form and its node in the dictionary. */
  constructor(
    private readonly dictionary: Dictionary,
    private readonly add: (text: string, key: string, node: number) => number,
  ) {
    this.tokenizer = new Tokenizer({ words: wordsOf }, new PairTable(), (word) => [this.numberOf(word)]);
  }

  /** Fills `tokens`, and returns how many they are. */
  scan(texts: TextBatch, index: number): number {
    const size = mayHaveRuns(texts, index) ? this.takeRuns(texts, index, true) : 0;
    const count = size > 0 ? this.tokenizer.scan(this.rest, 0) : this.tokenizer.scan(texts, index);
    this.tokens = this.tokenizer.tokens;
    return size > 0 ? this.mergeRuns(count, size) : count;
  }

  private numberOf(text: string): number {
    let number = this.byText.get(text);
    if (number === undefined) {
      const key = fold(text);
      number = this.add(text, key, this.dictionary.nodeOf(key));
      this.byText.set(text, number);
    }
    return number;
  }

  /** Parts a text into `runs` and `rest`, and returns the length of the first. */
  private takeRuns(texts: TextBatch, index: number, mayNormalize: boolean): number {
    const { bytes } = texts;
    const [start, end] = [textStart(texts, index), texts.ends[index]];
    if (this.runs.length <= end - start) {
      this.runs = new Uint16Array(2 * (end - start) + 1);
      this.rest = { ...this.rest, bytes: new Uint8Array(2 * (end - start) + 64) };
    }
    const { runs } = this;
    const rest = this.rest.bytes;
    let size = 0;
    let restSize = 0;
    let isOpen = false;
    for (let at = start; at <= end; ) {
      const byte = bytes[at];
      const isThreeBytes =
        byte >= 0xe3 && byte <= 0xef && at + 2 < end && (bytes[at + 1] & bytes[at + 2]) >= 0x80;
      const unit = isThreeBytes
        ? ((byte & 15) << 12) | ((bytes[at + 1] & 63) << 6) | (bytes[at + 2] & 63)
        : 0;
      if (isInRun(unit) || (isOpen && isPunctuation(unit))) {
        runs[size++] = unit;
        at += 3;
        isOpen = true;
        continue;
      }
      if (mayNormalize && needsNormalizing(unit))
        return this.takeRuns(packTexts([normalize(textAt(texts, index), "NFKC")]), 0, false);
      if (isOpen) {
        runs[size++] = 0;
        rest[restSize++] = FIELD_GAP;
        isOpen = false;
      }
      if (byte === FIELD_GAP) runs[size++] = 0;
      rest[restSize++] = byte;
      at++;
    }
    this.rest.ends[0] = restSize - 1;
    return size;
  }

  /** Puts each run's words in place of the separator that stands for it. */
  private mergeRuns(count: number, runsSize: number): number {
    this.segmenter ??= new Segmenter(this.dictionary);
    this.merged = withRoom(this.merged, count + runsSize);
    const { tokens, runs, merged, segmenter } = this;
    let size = 0;
    for (let at = 0, start = 0, endings = 0; at < count; at++) {
      if (tokens[at] !== FIELD_END || runs[start] === 0) merged[size++] = tokens[at];
      if (tokens[at] !== FIELD_END) continue;
      while (runs[start] !== 0) {
        if (isPunctuation(runs[start])) {
          start++;
          continue;
        }
        const end = segmenter.next(runs, start);
        // Endings and particles say only that the text is Japanese, for which a few are enough.
        const isEnding = segmenter.node === ABSENT && isHiragana(runs[start]);
        if (!isEnding || endings++ < MAX_ENDINGS)
          merged[size++] = this.numberInRun(start, end, segmenter.node);
        start = end;
      }
      start++;
    }
    this.tokens = merged;
    return size;
  }

  private numberInRun(start: number, end: number, node: number): number {
    const { runs } = this;
    const stop = Math.min(end, start + MAX_SPELLING);
    let hash = 0;
    for (let at = start; at < stop; at++) hash = mixFirst(hash, runs[at]);
    let number = this.bySpelling.get(node, hash);
    if (number === ABSENT) {
      const text = String.fromCharCode(...runs.subarray(start, stop));
      number = this.add(text, text, node);
      this.bySpelling.set(node, hash, number);
    }
    return number;
  }
}
