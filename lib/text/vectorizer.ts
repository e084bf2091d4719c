import type { Queries } from "../engine/queries.js";
import { BigramFinder, PAIR } from "./bigrams.js";
import { ABSENT } from "./pair-table.js";
import type { TextBatch } from "./text-batch.js";
import { FIELD_END, type Tokenizer } from "./tokenizer.js";
import { createTokenizer, termCount, type Vocabulary } from "./vocabulary.js";

/** How much a word counts by where it stands, against 1 for a word far into the description. */
export interface Emphasis {
  readonly title: number;
  /** A further factor for the title's last word, which in English tends to name the thing. */
  readonly titleEnd: number;
  /** The description's first word. The words after it fade towards 1. */
  readonly lead: number;
  readonly url: number;
  /** What a word adds each time that it comes again. */
  readonly repeat: number;
}

export const RAW_COUNTS: Emphasis = { title: 1, titleEnd: 1, lead: 1, url: 1, repeat: 1 };

const TITLE = 0;
const DESCRIPTION = 1;
const LEAD_LENGTH = 64;

/** Turns texts into tf-idf vectors of unit length. A text without fields is read as a description. */
export class Vectorizer {
  readonly tokenizer: Tokenizer;
  /** How many more words of the latest text had a term than had none. */
  knownSurplus = 0;
  private readonly bigrams: BigramFinder | undefined;
  private readonly termCount: number;
  private readonly rowWeights: Float32Array;
  private readonly lead: Float32Array;
  /** Each row that the text holds, once for each time, and the emphasis there. */
  private rows = new Int32Array(0);
  private emphases = new Float32Array(0);
  private tokenEmphases = new Float32Array(0);
  /** A hash table from a row to its place in the open query, plus 1. All zero between texts. */
  private places = new Int32Array(0);
  private slotsInUse = new Int32Array(0);

  constructor(
    vocabulary: Vocabulary,
    private readonly emphasis: Emphasis = RAW_COUNTS,
  ) {
    this.tokenizer = createTokenizer(vocabulary);
    this.bigrams = vocabulary.bigrams && new BigramFinder(vocabulary.bigrams);
    this.termCount = termCount(vocabulary);
    this.rowWeights = vocabulary.weights;
    this.lead = Float32Array.from(
      { length: LEAD_LENGTH },
      (_, place) => 1 + (emphasis.lead - 1) / (1 + place / 3),
    );
    this.makeRoom(1024);
  }

  /** Writes the vector of one text as the open query, and leaves that open. */
  append(texts: TextBatch, index: number, queries: Queries): void {
    const tokenCount = this.tokenizer.scan(texts, index);
    if (2 * tokenCount > this.rows.length) this.makeRoom(2 * tokenCount);
    const count = this.addBigrams(tokenCount, this.listRows(tokenCount));
    queries.reserve(count);
    this.mergeRepeats(count, queries);

    const { rowWeights, places, slotsInUse } = this;
    const { rows, weights, start, size } = queries;
    let square = 0;
    for (let at = start; at < size; at++) {
      const weight = weights[at] * rowWeights[rows[at]];
      weights[at] = weight;
      square += weight * weight;
      places[slotsInUse[at - start]] = 0;
    }
    const scale = square > 0 ? 1 / Math.sqrt(square) : 0;
    for (let at = start; at < size; at++) weights[at] *= scale;
  }

  private makeRoom(count: number): void {
    const room = 2 ** Math.ceil(Math.log2(count));
    this.rows = new Int32Array(room);
    this.emphases = new Float32Array(room);
    this.tokenEmphases = new Float32Array(room);
    this.slotsInUse = new Int32Array(room);
    this.places = new Int32Array(2 * room);
  }

  private listRows(tokenCount: number): number {
    const { tokens, hasFields } = this.tokenizer;
    const { emphasis, lead, termCount, rows, emphases, tokenEmphases } = this;
    let field = hasFields ? TITLE : DESCRIPTION;
    let place = 0;
    let weight = 1;
    let count = 0;
    let surplus = 0;
    for (let i = 0; i < tokenCount; i++) {
      const token = tokens[i];
      if (token === FIELD_END) {
        field++;
        continue;
      }
      // A 4-gram counts as much as the unknown word that it follows.
      if (token < termCount) {
        if (field === DESCRIPTION) weight = lead[place < LEAD_LENGTH - 1 ? place++ : place];
        else if (field !== TITLE) weight = emphasis.url;
        else weight = tokens[i + 1] === FIELD_END ? emphasis.title * emphasis.titleEnd : emphasis.title;
        surplus += (token >> 31) | 1;
      }
      tokenEmphases[i] = weight;
      rows[count] = token;
      emphases[count] = weight;
      count += +(token >= 0);
    }
    this.knownSurplus = surplus;
    return count;
  }

  private addBigrams(tokenCount: number, listed: number): number {
    const { bigrams, rows, emphases, tokenEmphases } = this;
    if (!bigrams) return listed;
    const size = bigrams.find(this.tokenizer.tokens, tokenCount);
    const { pairs } = bigrams;
    let count = listed;
    for (let at = 0; at < size; at += PAIR) {
      rows[count] = bigrams.rows.get(pairs[at], pairs[at + 1]);
      emphases[count] = tokenEmphases[pairs[at + 2]];
      count += +(rows[count] !== ABSENT);
    }
    return count;
  }

  /** A row weighs its largest emphasis, plus `repeat` times each other. Written so that no repeat branches. */
  private mergeRepeats(count: number, queries: Queries): void {
    const { places, slotsInUse, emphases, rows: listed } = this;
    const { rows, weights, start } = queries;
    const mask = places.length - 1;
    const ofSum = (1 + this.emphasis.repeat) / 2;
    const ofDifference = 1 - ofSum;
    let size = start;
    for (let i = 0; i < count; i++) {
      const row = listed[i];
      rows[size] = row;
      weights[size] = 0;
      let slot = (Math.imul(row, 0x9e3779b1) >>> 7) & mask;
      let isNew = +(places[slot] === 0);
      let at = places[slot] - 1 + ((0 - isNew) & (size + 1));
      while (rows[at] !== row) {
        slot = (slot + 1) & mask;
        isNew = +(places[slot] === 0);
        at = isNew ? size : places[slot] - 1;
      }
      places[slot] = at + 1;
      slotsInUse[at - start] = slot;
      weights[at] = ofSum * (weights[at] + emphases[i]) + ofDifference * Math.abs(weights[at] - emphases[i]);
      size += isNew;
    }
    queries.size = size;
  }
}
