import type { Queries } from "../engine/queries.js";
import { ABSENT, PairTable } from "./pair-table.js";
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
  /** How many words of the latest text had a term, and how many had none. */
  knownWords = 0;
  unknownWords = 0;
  private readonly bigrams: PairTable | undefined;
  private readonly termCount: number;
  private readonly rowWeights: Float32Array;
  private readonly lead: Float64Array;
  /** Where each row stands in the open query, if it does. Stale places fail the check, so none is cleared. */
  private readonly places: Uint32Array;

  constructor(
    vocabulary: Vocabulary,
    private readonly emphasis: Emphasis = RAW_COUNTS,
  ) {
    this.tokenizer = createTokenizer(vocabulary);
    this.bigrams = vocabulary.bigrams && new PairTable(vocabulary.bigrams);
    this.termCount = termCount(vocabulary);
    this.rowWeights = vocabulary.weights;
    this.lead = Float64Array.from(
      { length: LEAD_LENGTH },
      (_, place) => 1 + (emphasis.lead - 1) / (1 + place / 3),
    );
    this.places = new Uint32Array(vocabulary.weights.length);
  }

  /** Writes the vector of one text as the open query, and leaves that open. */
  append(texts: TextBatch, index: number, queries: Queries): void {
    const count = this.tokenizer.scan(texts, index);
    queries.reserve(2 * count);
    this.countRows(count, queries);

    const { rows, weights, start, size } = queries;
    let square = 0;
    for (let at = start; at < size; at++) {
      const weight = weights[at] * this.rowWeights[rows[at]];
      weights[at] = weight;
      square += weight * weight;
    }
    const scale = square > 0 ? 1 / Math.sqrt(square) : 0;
    for (let at = start; at < size; at++) weights[at] *= scale;
  }

  private countRows(count: number, queries: Queries): void {
    const { tokens } = this.tokenizer;
    const { emphasis, bigrams, lead, termCount } = this;
    let field = DESCRIPTION;
    for (let i = 0; i < count && field !== TITLE; i++) if (tokens[i] === FIELD_END) field = TITLE;

    let known = 0;
    let unknown = 0;
    let place = 0;
    let previous = ABSENT;
    let weight = 1;
    for (let i = 0; i < count; i++) {
      const token = tokens[i];
      if (token >= termCount) {
        // A 4-gram, which counts as much as the unknown word that it follows.
        this.countRow(token, weight, queries);
        continue;
      }
      if (token === FIELD_END) {
        field++;
        previous = ABSENT;
        continue;
      }
      if (field === DESCRIPTION) weight = lead[place < LEAD_LENGTH - 1 ? place++ : place];
      else if (field !== TITLE) weight = emphasis.url;
      else weight = tokens[i + 1] === FIELD_END ? emphasis.title * emphasis.titleEnd : emphasis.title;

      if (token < 0) {
        unknown++;
      } else {
        known++;
        this.countRow(token, weight, queries);
        const pair = bigrams !== undefined && previous >= 0 ? bigrams.get(previous, token) : ABSENT;
        if (pair !== ABSENT) this.countRow(pair, weight, queries);
      }
      previous = token;
    }
    this.knownWords = known;
    this.unknownWords = unknown;
  }

  private countRow(row: number, weight: number, queries: Queries): void {
    const { rows, weights, size } = queries;
    const at = this.places[row];
    if (at < size && rows[at] === row && at >= queries.start) {
      weights[at] = Math.max(weights[at], weight) + this.emphasis.repeat * Math.min(weights[at], weight);
      return;
    }
    this.places[row] = size;
    rows[size] = row;
    weights[size] = weight;
    queries.size = size + 1;
  }
}
