import { withRoom } from "../arrays.js";
import type { Analyzer } from "./analyzer.js";
import { getWord, mixFirst, mixSecond } from "./fingerprint.js";
import { ABSENT, PairTable } from "./pair-table.js";
import { FIELD_SEPARATOR, type TextBatch, textStart } from "./text-batch.js";

/** In a word table: a stop word, which gives no token. */
export const IGNORED = -2;
/** A token that stands for a word with no term. */
export const UNKNOWN = -3;
/** A token that ends the title or the description. */
export const FIELD_END = -4;

const GAP = 0;
const FIELD_GAP = 1;

/** Each byte in lower case, or a gap. Bytes past ASCII count as letters until the analyzer has seen them. */
const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (byte >= 0x80) return byte;
  if (character === FIELD_SEPARATOR) return FIELD_GAP;
  return /[0-9a-z]/i.test(character) ? character.toLowerCase().charCodeAt(0) : GAP;
});

/** The numbers that describe a run of letters: its fingerprint, then where it ends, or else `FIELD_END`. */
const RUN = 3;
const MAX_REMEMBERED_RUNS = 150_000;
const MAX_REMEMBERED_TOKENS = 2 ** 21;

/**
 * Turns bytes into tokens, making no string for a word that it has met before. A run of letters
 * that the word table lacks goes through the analyzer once, and is then remembered.
 */
export class Tokenizer {
  tokens: Int32Array = new Int32Array(1024);
  /** Whether the latest text had a `FIELD_END`. */
  hasFields = false;
  private found = new Int32Array(0);
  /** From a run's fingerprint to the place in `remembered` that has its token count, then its tokens. */
  private readonly runs = new PairTable();
  private remembered: Int32Array = new Int32Array(1024);
  private rememberedSize = 0;
  private source?: Uint8Array;
  private decodable: Buffer = Buffer.alloc(0);

  /** `resolve` gives the tokens of a normalised word that is not in `words`. */
  constructor(
    private readonly analyzer: Analyzer,
    private readonly words: PairTable,
    private readonly resolve: (word: string) => readonly number[],
  ) {}

  /** Fills `tokens` with those of one text, and returns how many they are. */
  scan(batch: TextBatch, index: number): number {
    const { bytes } = batch;
    const start = textStart(batch, index);
    const size = this.findRuns(bytes, start, batch.ends[index]);
    const { words, found } = this;
    if (this.tokens.length < size) this.tokens = withRoom(this.tokens, size);
    words.warm(found, size, RUN);

    let { tokens } = this;
    let count = 0;
    for (let at = 0; at < size; at += RUN) {
      const token = found[at + 2] === FIELD_END ? FIELD_END : words.get(found[at], found[at + 1]);
      if (token !== ABSENT) {
        tokens[count] = token;
        count += +(token !== IGNORED);
      } else {
        let place = this.runs.get(found[at], found[at + 1]);
        if (place === ABSENT)
          place = this.remember(found[at], found[at + 1], this.decode(bytes, start, start + found[at + 2]));
        count = this.recall(place, count, size - at);
        tokens = this.tokens;
      }
    }
    return count;
  }

  /** Fills `found`, and returns how much of it. Where words end is a coin toss, so nothing branches on it. */
  private findRuns(bytes: Uint8Array, start: number, end: number): number {
    if (this.found.length < RUN * (end - start + 2)) this.found = new Int32Array(2 * RUN * (end - start + 2));
    const { found } = this;
    let size = 0;
    let first = 0;
    let second = 0;
    let wasInRun = 0;
    this.hasFields = false;
    // The line feed after the text ends its last run.
    for (let at = start; at <= end; at++) {
      const byte = FOLDED[bytes[at]];
      const isInRun = (FIELD_GAP - byte) >> 31;
      found[size] = first;
      found[size + 1] = second;
      found[size + 2] = at - start;
      size += wasInRun & ~isInRun & RUN;
      if (byte === FIELD_GAP) {
        found[size + 2] = FIELD_END;
        size += RUN;
        this.hasFields = true;
      }
      wasInRun = isInRun;
      first = mixFirst(first, byte) & isInRun;
      second = mixSecond(second, byte) & isInRun;
    }
    return size;
  }

  /** The tokens of one normalised word. */
  tokensOf(word: string): readonly number[] {
    const token = getWord(this.words, word);
    if (token === ABSENT) return this.resolve(word);
    return token === IGNORED ? [] : [token];
  }

  /** The run that ends at `end`, in a text that begins at `first`. */
  private decode(bytes: Uint8Array, first: number, end: number): string {
    let start = end;
    while (start > first && FOLDED[bytes[start - 1]] > FIELD_GAP) start--;
    if (bytes !== this.source) {
      this.source = bytes;
      this.decodable = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    }
    return this.decodable.toString("utf8", start, end);
  }

  private remember(first: number, second: number, run: string): number {
    if (this.runs.size >= MAX_REMEMBERED_RUNS || this.rememberedSize >= MAX_REMEMBERED_TOKENS) {
      this.runs.clear();
      this.rememberedSize = 0;
    }
    const place = this.rememberedSize++;
    for (const word of this.analyzer.words(run)) {
      const tokens = this.tokensOf(word);
      this.remembered = withRoom(this.remembered, this.rememberedSize + tokens.length + 1);
      for (const token of tokens) this.remembered[this.rememberedSize++] = token;
    }
    this.remembered = withRoom(this.remembered, this.rememberedSize + 1);
    this.remembered[place] = this.rememberedSize - place - 1;
    this.runs.set(first, second, place);
    return place;
  }

  /** Appends a remembered run's tokens, leaving room for those still to come. */
  private recall(place: number, count: number, spare: number): number {
    const { remembered } = this;
    const length = remembered[place];
    if (this.tokens.length < count + length + spare)
      this.tokens = withRoom(this.tokens, count + length + spare);
    for (let i = 0; i < length; i++) this.tokens[count + i] = remembered[place + 1 + i];
    return count + length;
  }
}
