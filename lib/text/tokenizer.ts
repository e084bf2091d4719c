import { asBuffer, withRoom } from "../arrays.js";
import type { Analyzer } from "./analyzer.js";
import { getWord, mixFirst, mixSecond } from "./fingerprint.js";
import { ABSENT, PairTable } from "./pair-table.js";
import { FIELD_SEPARATOR, type TextBatch, textStart, URL_FIELD } from "./text-batch.js";

/** In a word table: a stop word, which gives no token. */
export const IGNORED = -2;
/** A token that stands for a word with no term. */
export const UNKNOWN = -3;
/** A token that ends the title or the description. */
export const FIELD_END = -4;

const GAP = 0;
const FIELD_GAP = 1;

/** Each byte in lower case, or `GAP` or `FIELD_GAP` for a separator. Bytes past ASCII count as letters here. */
const LOWER_CASE = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (byte >= 0x80) return byte;
  if (character === FIELD_SEPARATOR) return FIELD_GAP;
  return /[0-9a-z]/i.test(character) ? character.toLowerCase().charCodeAt(0) : GAP;
});

/** The stride of `found`: the two hashes of a span of letters, then its end offset, or else `FIELD_END`. */
const SPAN = 3;
const MAX_CACHED_SPANS = 150_000;
const MAX_CACHED_TOKENS = 2 ** 21;

/**
 * Turns bytes into tokens, making no string for a word that it has met before. A span of letters
 * that the word table lacks goes through the analyzer once, and is then cached.
 */
export class Tokenizer {
  tokens: Int32Array = new Int32Array(1024);
  /** How many `FIELD_END`s the latest text had, and the offsets in its batch after the first few of them. */
  fieldEnds = 0;
  readonly fieldStarts = new Uint32Array(URL_FIELD + 2);
  private found = new Int32Array(0);
  /** From a span's fingerprint to the place in `cached` that has its token count, then its tokens. */
  private readonly spans = new PairTable();
  private cached: Int32Array = new Int32Array(1024);
  private cachedSize = 0;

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
    const size = this.findSpans(bytes, start, batch.ends[index]);
    const { words, found } = this;
    if (this.tokens.length < size) this.tokens = withRoom(this.tokens, size);
    words.prefetch(found, size, SPAN);

    let { tokens } = this;
    let count = 0;
    for (let at = 0; at < size; at += SPAN) {
      const token = found[at + 2] === FIELD_END ? FIELD_END : words.get(found[at], found[at + 1]);
      if (token !== ABSENT) {
        tokens[count] = token;
        count += +(token !== IGNORED);
      } else {
        let place = this.spans.get(found[at], found[at + 1]);
        if (place === ABSENT)
          place = this.analyze(found[at], found[at + 1], this.decode(bytes, start, start + found[at + 2]));
        count = this.appendCached(place, count, size - at);
        tokens = this.tokens;
      }
    }
    return count;
  }

  /** Fills `found` and returns the length used. Word ends are found by masks, as a branch would be mispredicted. */
  private findSpans(bytes: Uint8Array, start: number, end: number): number {
    if (this.found.length < SPAN * (end - start + 2))
      this.found = new Int32Array(2 * SPAN * (end - start + 2));
    const { found } = this;
    const length = (end - start) | 0;
    let size = 0;
    let first = 0;
    let second = 0;
    let wasInSpan = 0;
    this.fieldEnds = 0;
    // The line feed after the text ends its last span. `| 0` spares V8 a check for overflow.
    for (let at = 0; at <= length; at = (at + 1) | 0) {
      const byte = LOWER_CASE[bytes[start + at]];
      // All ones within a word, and 0 in a gap.
      const isInSpan = (FIELD_GAP - byte) >> 31;
      found[size] = first;
      found[(size + 1) | 0] = second;
      found[(size + 2) | 0] = at;
      size = (size + (wasInSpan & ~isInSpan & SPAN)) | 0;
      if (byte === FIELD_GAP) {
        found[size + 2] = FIELD_END;
        size += SPAN;
        if (++this.fieldEnds <= URL_FIELD + 1) this.fieldStarts[this.fieldEnds] = start + at + 1;
      }
      wasInSpan = isInSpan;
      first = mixFirst(first, byte) & isInSpan;
      second = mixSecond(second, byte) & isInSpan;
    }
    return size;
  }

  /** The tokens of one normalised word. */
  tokensOf(word: string): readonly number[] {
    const token = getWord(this.words, word);
    if (token === ABSENT) return this.resolve(word);
    return token === IGNORED ? [] : [token];
  }

  /** The span that ends at `end`, in a text that begins at `first`. */
  private decode(bytes: Uint8Array, first: number, end: number): string {
    let start = end;
    while (start > first && LOWER_CASE[bytes[start - 1]] > FIELD_GAP) start--;
    return asBuffer(bytes).toString("utf8", start, end);
  }

  private analyze(first: number, second: number, span: string): number {
    if (this.spans.size >= MAX_CACHED_SPANS || this.cachedSize >= MAX_CACHED_TOKENS) {
      this.spans.clear();
      this.cachedSize = 0;
    }
    const place = this.cachedSize++;
    for (const word of this.analyzer.words(span)) {
      const tokens = this.tokensOf(word);
      this.cached = withRoom(this.cached, this.cachedSize + tokens.length + 1);
      for (const token of tokens) this.cached[this.cachedSize++] = token;
    }
    this.cached = withRoom(this.cached, this.cachedSize + 1);
    this.cached[place] = this.cachedSize - place - 1;
    this.spans.set(first, second, place);
    return place;
  }

  /** Appends a cached span's tokens, leaving room for those still to come. */
  private appendCached(place: number, count: number, spare: number): number {
    const { cached } = this;
    const length = cached[place];
    if (this.tokens.length < count + length + spare)
      this.tokens = withRoom(this.tokens, count + length + spare);
    for (let i = 0; i < length; i++) this.tokens[count + i] = cached[place + 1 + i];
    return count + length;
  }
}
