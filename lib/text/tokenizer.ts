import { withRoom } from "../arrays.js";
import type { Analyzer } from "./analyzer.js";
import { getWord } from "./fingerprint.js";
import { ABSENT, type PairTable } from "./pair-table.js";
import { firstGap, gapsUpTo, WINDOW } from "./spans/gaps.js";
import { PaddedView } from "./spans/padded-view.js";
import { KEY_BYTES, SpanCache } from "./spans/span-cache.js";
import { FIELD_SEPARATOR, type TextBatch, textStart, URL_FIELD } from "./text-batch.js";

/** In a word table: a stop word, which gives no token. */
export const IGNORED = -2;
/** A token that stands for a word with no term. */
export const UNKNOWN = -3;
/** A token that ends the title or the description. */
export const FIELD_END = -4;

const FIELD_GAP = FIELD_SEPARATOR.charCodeAt(0);
const MAX_LISTED_TOKENS = 2 ** 21;

/** Tells which spans may be in another language than English. It is asked once for each span that is cached. */
export interface ForeignWords {
  /** Whether the ASCII span with this fingerprint is a foreign word. */
  isListed(first: number, second: number): boolean;
  /** Such a span is not analysed, as its text will be translated. */
  isOtherScript(view: DataView, start: number, end: number): boolean;
  /** The foreign words of any other span. */
  count(span: string): number;
}

/** What a span in another script counts for in `foreignWords`. It may be a whole sentence. */
export const OTHER_SCRIPT = 2 ** 20;
/** A list starts with how many tokens it has, and how many foreign words. */
const LIST_HEAD = 2;

/**
 * Turns bytes into tokens, making no string for a word that it has met before. A span of letters
 * that the word table lacks goes through the analyzer once, and is then cached.
 */
export class Tokenizer {
  tokens: Int32Array = new Int32Array(1024);
  /** How many `FIELD_END`s the latest text had, and the offsets in its batch after the first few of them. */
  fieldEnds = 0;
  readonly fieldStarts = new Uint32Array(URL_FIELD + 2);
  /** In the latest text: words that may be foreign, and the tokens past the first of each span. */
  foreignWords = 0;
  extraTokens = 0;
  private readonly text = new PaddedView(Math.max(WINDOW, KEY_BYTES));
  /** A span's value is 0 for no token, a lone term plus 1, or else the complement of its place in `lists`. */
  private readonly spans = new SpanCache(this);
  /** The first list is empty, and stands for every span in another script. */
  private lists: Int32Array = Int32Array.of(0, OTHER_SCRIPT);
  private listsSize = LIST_HEAD;
  private places: Uint32Array = new Uint32Array(0);

  /** `resolve` gives the tokens of a normalised word that is not in `words`. */
  constructor(
    private readonly analyzer: Pick<Analyzer, "words">,
    private readonly words: PairTable,
    private readonly resolve: (word: string) => readonly number[],
    private readonly foreign?: ForeignWords,
  ) {}

  /** Fills `tokens` with those of one text, and returns how many they are. */
  scan(batch: TextBatch, index: number): number {
    const offset = textStart(batch, index);
    const length = (batch.ends[index] - offset) | 0;
    const start = this.text.open(batch.bytes, offset, offset + length) | 0;
    const end = (start + length) | 0;
    const { spans } = this;
    const { view } = this.text;
    // Only a list gives more tokens than it has bytes.
    if (this.tokens.length <= length) this.tokens = withRoom(this.tokens, length + 1);
    let { tokens } = this;
    let count = 0;
    let spanStart = start;
    this.fieldEnds = 0;
    this.foreignWords = 0;
    this.extraTokens = 0;
    // The line feed after the text ends its last span. `| 0` spares V8 a check for overflow.
    for (let window = start; window <= end; window = (window + WINDOW) | 0) {
      let gaps = gapsUpTo(view, window, end);
      for (; gaps !== 0; gaps &= gaps - 1) {
        const gap = (window + firstGap(gaps)) | 0;
        const value = spans.get(view, spanStart, gap);
        spanStart = (gap + 1) | 0;
        if (value >= 0) {
          // A branch on stop words would be mispredicted.
          tokens[count] = value - 1;
          count = (count + +(value !== 0)) | 0;
        } else {
          count = this.appendList(~value, count, end - gap + 1);
          tokens = this.tokens;
        }
        if (view.getUint8(gap) === FIELD_GAP) {
          tokens[count++] = FIELD_END;
          if (++this.fieldEnds <= URL_FIELD + 1)
            this.fieldStarts[this.fieldEnds] = offset + spanStart - start;
        }
      }
    }
    return count;
  }

  /** Sets `fieldEnds` and `fieldStarts` as `scan` would. */
  findFields(batch: TextBatch, index: number): void {
    const { bytes, ends } = batch;
    this.fieldEnds = 0;
    for (let at = textStart(batch, index); at < ends[index]; at++)
      if (bytes[at] === FIELD_GAP && ++this.fieldEnds <= URL_FIELD + 1)
        this.fieldStarts[this.fieldEnds] = at + 1;
  }

  /** Two for each token that `scan` gave the text: where its span starts and ends. The next call overwrites them. */
  locate(batch: TextBatch, index: number): Uint32Array {
    const offset = textStart(batch, index);
    const start = this.text.open(batch.bytes, offset, batch.ends[index]);
    const end = start + batch.ends[index] - offset;
    const { view } = this.text;
    this.places = withRoom(this.places, 2 * this.tokens.length);
    const { places } = this;
    for (let window = start, spanStart = start, size = 0; window <= end; window += WINDOW) {
      for (let gaps = gapsUpTo(view, window, end); gaps !== 0; gaps &= gaps - 1) {
        const gap = window + firstGap(gaps);
        const value = this.spans.get(view, spanStart, gap);
        const count = (value < 0 ? this.lists[~value] : +(value > 0)) + +(view.getUint8(gap) === FIELD_GAP);
        for (let left = count; left > 0; left--) {
          places[size++] = offset + spanStart - start;
          places[size++] = offset + gap - start;
        }
        spanStart = gap + 1;
      }
    }
    return places;
  }

  /** The tokens of one normalised word. */
  tokensOf(word: string): readonly number[] {
    const token = getWord(this.words, word);
    if (token === ABSENT) return this.resolve(word);
    return token === IGNORED ? [] : [token];
  }

  /** For the span cache. */
  load(view: DataView, start: number, end: number, first: number, second: number): number {
    const token = this.words.get(first, second);
    const isListed = this.foreign?.isListed(first, second) === true;
    if (token !== ABSENT && !isListed) return token === IGNORED ? 0 : token + 1;
    if (this.foreign?.isOtherScript(view, start, end)) return ~0;
    const span = Buffer.from(view.buffer, view.byteOffset + start, end - start).toString();
    const isAscii = span.length === end - start;
    return this.analyze(span, isAscii ? +isListed : (this.foreign?.count(span) ?? 0));
  }

  private analyze(span: string, foreignWords: number): number {
    if (this.listsSize >= MAX_LISTED_TOKENS) {
      this.spans.clear();
      this.listsSize = LIST_HEAD;
    }
    const place = this.listsSize;
    let size = place + LIST_HEAD;
    for (const word of this.analyzer.words(span)) {
      const tokens = this.tokensOf(word);
      this.lists = withRoom(this.lists, size + tokens.length);
      for (const token of tokens) this.lists[size++] = token;
    }
    this.lists = withRoom(this.lists, size);
    const count = size - place - LIST_HEAD;
    const first = this.lists[place + LIST_HEAD];
    if (foreignWords === 0 && count === 0) return 0;
    if (foreignWords === 0 && count === 1 && first >= 0) return first + 1;
    this.lists[place] = count;
    this.lists[place + 1] = Math.min(OTHER_SCRIPT, foreignWords);
    this.listsSize = size;
    return ~place;
  }

  /** Appends a list's tokens, leaving room for those still to come. */
  private appendList(place: number, count: number, spare: number): number {
    const { lists } = this;
    const length = lists[place];
    if (this.tokens.length < count + length + spare)
      this.tokens = withRoom(this.tokens, count + length + spare);
    for (let i = 0; i < length; i++) this.tokens[count + i] = lists[place + LIST_HEAD + i];
    this.foreignWords = Math.min(OTHER_SCRIPT, this.foreignWords + lists[place + 1]);
    this.extraTokens += length - 1;
    return count + length;
  }
}
