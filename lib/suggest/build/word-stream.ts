import { asBuffer, range, withRoom } from "../../arrays.js";
import type { Analyzer } from "../../text/analyzer.js";
import { getWord, mixFirst, mixSecond, setWord } from "../../text/fingerprint.js";
import { ABSENT, PairTable } from "../../text/pair-table.js";
import { FIELD_SEPARATOR, type TextBatch, textStart } from "../../text/text-batch.js";
import { COMMA, EDGE, MARK_COUNT, PAUSE, type Piece, piecesOf, STOP } from "../phrase-pieces.js";
import { PASSING, PLAIN, PROMINENT, postingOf } from "../postings.js";

/** Texts as one run of forms. A form is a mark, or a word with one spelling and one joint. */
export interface WordStream {
  readonly analyzer: Analyzer;
  /** Every text has an `EDGE` before and after it. */
  readonly forms: Uint32Array;
  /** At each position, a posting: the text, and the prominence of the field. */
  readonly places: Uint32Array;
  /** Each form's word. The marks are the first forms and the first words. */
  readonly wordOfForm: Uint32Array;
  readonly spellings: readonly string[];
  readonly joints: readonly string[];
  /** Each word's key, in order. */
  readonly keys: readonly string[];
  readonly hasKey: (key: string) => boolean;
}

const SPACE = 32;
const LINE_FEED = 10;
const FIELD_END = FIELD_SEPARATOR.charCodeAt(0);
const URL_FIELD = 2;
const LOWER_CASE = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 65 && byte <= 90 ? byte + 32 : byte,
);

/** Reads texts into a stream. What stands between two spaces becomes a string only the first time it is met. */
export class StreamWriter {
  private forms: Uint32Array = new Uint32Array(1024);
  private size = 1;
  private readonly textEnds: number[] = [];
  /** 0 for a text with no title of its own. */
  private readonly titleEnds: number[] = [];
  /** From a chunk's fingerprint to the place in `remembered` that has its number of forms, then its forms. */
  private readonly chunks = new PairTable();
  private remembered: Uint32Array = new Uint32Array(1024);
  private rememberedSize = 0;
  private readonly formTable = new PairTable();
  private readonly wordTable = new PairTable();
  private readonly wordOfForm = range(MARK_COUNT);
  private readonly spellings = this.wordOfForm.map(() => "");
  private readonly joints = this.wordOfForm.map(() => " ");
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

  finish(): WordStream {
    const { keys, spellings, joints, textEnds, titleEnds, wordTable } = this;
    const sorted = keys.slice(MARK_COUNT).sort();
    const ranks = Uint32Array.from(keys.keys());
    sorted.forEach((key, rank) => {
      ranks[getWord(wordTable, key)] = MARK_COUNT + rank;
    });
    const places = new Uint32Array(this.size);
    textEnds.forEach((end, text) => {
      const start = text === 0 ? 0 : textEnds[text - 1];
      places.fill(postingOf(text, titleEnds[text] > 0 ? PASSING : PLAIN), start, end);
      places.fill(postingOf(text, PROMINENT), start, titleEnds[text]);
    });
    return {
      analyzer: this.analyzer,
      forms: this.forms.subarray(0, this.size),
      places,
      wordOfForm: Uint32Array.from(this.wordOfForm).map((word) => ranks[word]),
      spellings,
      joints,
      keys: keys.slice(0, MARK_COUNT).concat(sorted),
      hasKey: (key) => getWord(wordTable, key) !== ABSENT,
    };
  }

  /** Returns where the title ends. */
  private addText(bytes: Buffer, start: number, end: number): number {
    let titleEnd = 0;
    const skipsUrl = !this.analyzer.isPublished;
    for (let at = start, field = 0; at <= end && !(skipsUrl && field === URL_FIELD); at++) {
      if (bytes[at] > SPACE) {
        const from = at;
        let first = 0;
        let second = 0;
        for (; bytes[at] > SPACE; at++) {
          first = mixFirst(first, LOWER_CASE[bytes[at]]);
          second = mixSecond(second, LOWER_CASE[bytes[at]]);
        }
        let place = this.chunks.get(first, second);
        if (place === ABSENT) {
          place = this.remember(bytes.toString("utf8", from, at));
          this.chunks.set(first, second, place);
        }
        for (let i = 1; i <= this.remembered[place]; i++) this.push(this.remembered[place + i]);
      }
      if (bytes[at] === FIELD_END && field++ === 0 && at > start) titleEnd = this.size;
      if (bytes[at] === FIELD_END || bytes[at] === LINE_FEED) this.push(EDGE);
    }
    return titleEnd;
  }

  private push(form: number): void {
    if (form === EDGE) {
      if (this.forms[this.size - 1] === EDGE) return;
      this.markProse();
    }
    if (this.size === this.forms.length) this.forms = withRoom(this.forms, this.size + 1);
    this.forms[this.size++] = form;
  }

  /** Turns the commas of the field that has just ended into pauses, if it has sentences. */
  private markProse(): void {
    const { forms, size } = this;
    let start = size;
    let isProse = false;
    while (forms[--start] !== EDGE) isProse ||= forms[start] === STOP;
    for (let at = start; isProse && at < size; at++) if (forms[at] === COMMA) forms[at] = PAUSE;
  }

  private remember(chunk: string): number {
    const pieces = piecesOf(chunk, this.analyzer);
    const place = this.rememberedSize;
    this.remembered = withRoom(this.remembered, place + pieces.length + 1);
    this.remembered[this.rememberedSize++] = pieces.length;
    for (const piece of pieces) this.remembered[this.rememberedSize++] = this.formOf(piece);
    return place;
  }

  private formOf(piece: Piece): number {
    if (typeof piece === "number") return piece;
    const { key, spelling, joint } = piece;
    let form = getWord(this.formTable, joint + spelling);
    if (form !== ABSENT) return form;
    form = this.spellings.push(spelling) - 1;
    this.joints.push(joint);
    setWord(this.formTable, joint + spelling, form);

    let word = getWord(this.wordTable, key);
    if (word === ABSENT) {
      word = this.keys.push(key) - 1;
      setWord(this.wordTable, key, word);
    }
    this.wordOfForm.push(word);
    return form;
  }
}
