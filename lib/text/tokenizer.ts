import { withRoom } from "../arrays.js";
import type { Analyzer } from "./analyzer.js";
import { FIRST_SEED, fingerprint, mixFirst, mixSecond, SECOND_SEED } from "./fingerprint.js";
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

const MOST_REMEMBERED_RUNS = 150_000;
const MOST_REMEMBERED_TOKENS = 2 ** 21;

/**
 * Turns bytes into tokens in one pass, making no string for a word that it has met before. A run of letters
 * that the word table lacks goes through the analyzer once, and is then remembered.
 */
export class Tokenizer {
  tokens: Int32Array = new Int32Array(1024);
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
    const { words } = this;
    const start = textStart(batch, index);
    const end = batch.ends[index];
    if (this.tokens.length < end - start) this.tokens = withRoom(this.tokens, end - start);
    let { tokens } = this;
    let count = 0;
    for (let at = start; at < end; at++) {
      let byte = FOLDED[bytes[at]];
      if (byte > FIELD_GAP) {
        const from = at;
        let first = FIRST_SEED;
        let second = SECOND_SEED;
        // The line feed after the text ends its last word.
        do {
          first = mixFirst(first, byte);
          second = mixSecond(second, byte);
          byte = FOLDED[bytes[++at]];
        } while (byte > FIELD_GAP);

        const token = words.get(first, second);
        if (token !== ABSENT) {
          tokens[count] = token;
          count += +(token !== IGNORED);
        } else {
          let place = this.runs.get(first, second);
          if (place === ABSENT) place = this.remember(first, second, this.decode(bytes, from, at));
          count = this.recall(place, count, end - at);
          tokens = this.tokens;
        }
      }
      if (byte === FIELD_GAP) tokens[count++] = FIELD_END;
    }
    return count;
  }

  /** The tokens of one normalised word. */
  tokensOf(word: string): readonly number[] {
    const token = fingerprint.of(word).getFrom(this.words);
    if (token === ABSENT) return this.resolve(word);
    return token === IGNORED ? [] : [token];
  }

  private decode(bytes: Uint8Array, start: number, end: number): string {
    if (bytes !== this.source) {
      this.source = bytes;
      this.decodable = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    }
    return this.decodable.toString("utf8", start, end);
  }

  private remember(first: number, second: number, run: string): number {
    if (this.runs.size >= MOST_REMEMBERED_RUNS || this.rememberedSize >= MOST_REMEMBERED_TOKENS) {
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

  /** Appends a remembered run's tokens, leaving room for those of the bytes still to come. */
  private recall(place: number, count: number, bytesLeft: number): number {
    const { remembered } = this;
    const length = remembered[place];
    if (this.tokens.length < count + length + bytesLeft)
      this.tokens = withRoom(this.tokens, count + length + bytesLeft);
    for (let i = 0; i < length; i++) this.tokens[count + i] = remembered[place + 1 + i];
    return count + length;
  }
}
