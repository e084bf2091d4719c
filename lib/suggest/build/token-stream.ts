import { asBuffer, range, withRoom } from "../../arrays.js";
import type { Analyzer } from "../../text/analyzer.js";
import { getWord, mixFirst, mixSecond, setWord } from "../../text/fingerprint.js";
import { ABSENT, PairTable } from "../../text/pair-table.js";
import { FIELD_SEPARATOR, type TextBatch, textStart, URL_FIELD } from "../../text/text-batch.js";
import { BELOW_TITLE, PROMINENT, postingOf, UNTITLED } from "../postings.js";
import {
  BOUNDARY,
  BREAK,
  DELIMITER_COUNT,
  LIST_COMMA,
  PROSE_COMMA,
  type Token,
  tokenize,
} from "../tokens.js";

/** A corpus as one sequence of surface forms. A form is a delimiter, or a word with one spelling and separator. */
export interface TokenStream {
  readonly analyzer: Analyzer;
  /** Every text has a `BOUNDARY` before and after it. */
  readonly forms: Uint32Array;
  /** At each position, a posting: the text, and the prominence of the field. */
  readonly postingAt: Uint32Array;
  /** Each form's word. The delimiters are the first forms and the first words. */
  readonly wordOfForm: Uint32Array;
  readonly spellings: readonly string[];
  readonly separators: readonly string[];
  /** Each word's key. Words are numbered in the order of their keys. */
  readonly keys: readonly string[];
  readonly hasKey: (key: string) => boolean;
}

const SPACE = 32;
const LINE_FEED = 10;
const FIELD_END = FIELD_SEPARATOR.charCodeAt(0);
const LOWER_CASE = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 65 && byte <= 90 ? byte + 32 : byte,
);

/** Reads texts into a stream. Each distinct chunk, the bytes between two spaces, is decoded and tokenized once. */
export class TokenStreamWriter {
  private forms: Uint32Array = new Uint32Array(1024);
  private size = 1;
  private readonly textEnds: number[] = [];
  /** The stream position where each text's title ends, or 0 if its title is empty or it has only one field. */
  private readonly titleEnds: number[] = [];
  /** From a chunk's fingerprint to its offset in `cache`, which has its number of forms, then its forms. */
  private readonly chunks = new PairTable();
  private cache: Uint32Array = new Uint32Array(1024);
  private cacheSize = 0;
  private readonly formTable = new PairTable();
  private readonly wordTable = new PairTable();
  private readonly wordOfForm = range(DELIMITER_COUNT);
  private readonly spellings = this.wordOfForm.map(() => "");
  private readonly separators = this.wordOfForm.map(() => " ");
  private readonly keys = this.wordOfForm.map(() => "");

  constructor(private readonly analyzer: Analyzer) {}

  /** Adds the texts of a batch, in the order given. */
  add(batch: TextBatch, order: Iterable<number> = batch.ends.keys()): void {
    const bytes = asBuffer(batch.bytes);
    for (const text of order) {
      this.titleEnds.push(this.addText(bytes, textStart(batch, text), batch.ends[text]));
      this.textEnds.push(this.size);
    }
  }

  finish(): TokenStream {
    const { keys, spellings, separators, textEnds, titleEnds, wordTable } = this;
    const sorted = keys.slice(DELIMITER_COUNT).sort();
    const ranks = Uint32Array.from(keys.keys());
    sorted.forEach((key, rank) => {
      ranks[getWord(wordTable, key)] = DELIMITER_COUNT + rank;
    });
    const postingAt = new Uint32Array(this.size);
    textEnds.forEach((end, text) => {
      const start = text === 0 ? 0 : textEnds[text - 1];
      postingAt.fill(postingOf(text, titleEnds[text] > 0 ? BELOW_TITLE : UNTITLED), start, end);
      postingAt.fill(postingOf(text, PROMINENT), start, titleEnds[text]);
    });
    return {
      analyzer: this.analyzer,
      forms: this.forms.subarray(0, this.size),
      postingAt,
      wordOfForm: Uint32Array.from(this.wordOfForm).map((word) => ranks[word]),
      spellings,
      separators,
      keys: keys.slice(0, DELIMITER_COUNT).concat(sorted),
      hasKey: (key) => getWord(wordTable, key) !== ABSENT,
    };
  }

  /** Returns where the title ends. */
  private addText(bytes: Buffer, start: number, end: number): number {
    let titleEnd = 0;
    const skipsUrl = !this.analyzer.isUnfiltered;
    for (let at = start, field = 0; at <= end && !(skipsUrl && field === URL_FIELD); at++) {
      if (bytes[at] > SPACE) {
        const from = at;
        let first = 0;
        let second = 0;
        for (; bytes[at] > SPACE; at++) {
          first = mixFirst(first, LOWER_CASE[bytes[at]]);
          second = mixSecond(second, LOWER_CASE[bytes[at]]);
        }
        let offset = this.chunks.get(first, second);
        if (offset === ABSENT) {
          offset = this.addToCache(bytes.toString("utf8", from, at));
          this.chunks.set(first, second, offset);
        }
        for (let i = 1; i <= this.cache[offset]; i++) this.push(this.cache[offset + i]);
      }
      if (bytes[at] === FIELD_END && field++ === 0 && at > start) titleEnd = this.size;
      if (bytes[at] === FIELD_END || bytes[at] === LINE_FEED) this.push(BOUNDARY);
    }
    return titleEnd;
  }

  private push(form: number): void {
    if (form === BOUNDARY) {
      if (this.forms[this.size - 1] === BOUNDARY) return;
      this.relabelProseCommas();
    }
    if (this.size === this.forms.length) this.forms = withRoom(this.forms, this.size + 1);
    this.forms[this.size++] = form;
  }

  /** Relabels the commas of the field that has just ended, if its other punctuation shows it to be prose. */
  private relabelProseCommas(): void {
    const { forms, size } = this;
    let start = size;
    let isProse = false;
    while (forms[--start] !== BOUNDARY) isProse ||= forms[start] === BREAK;
    for (let at = start; isProse && at < size; at++) if (forms[at] === LIST_COMMA) forms[at] = PROSE_COMMA;
  }

  private addToCache(chunk: string): number {
    const tokens = tokenize(chunk, this.analyzer);
    const offset = this.cacheSize;
    this.cache = withRoom(this.cache, offset + tokens.length + 1);
    this.cache[this.cacheSize++] = tokens.length;
    for (const token of tokens) this.cache[this.cacheSize++] = this.formOf(token);
    return offset;
  }

  private formOf(token: Token): number {
    if (typeof token === "number") return token;
    const { key, spelling, separator } = token;
    let form = getWord(this.formTable, separator + spelling);
    if (form !== ABSENT) return form;
    form = this.spellings.push(spelling) - 1;
    this.separators.push(separator);
    setWord(this.formTable, separator + spelling, form);

    let word = getWord(this.wordTable, key);
    if (word === ABSENT) {
      word = this.keys.push(key) - 1;
      setWord(this.wordTable, key, word);
    }
    this.wordOfForm.push(word);
    return form;
  }
}
