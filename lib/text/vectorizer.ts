import type { Queries } from "../sparse/queries.js";
import { AdvertiserFinder } from "./advertisers.js";
import { BigramFinder, PAIR } from "./bigrams.js";
import { ForeignTokens } from "./languages/foreign-tokens.js";
import { DETECT } from "./languages/translator.js";
import { ABSENT } from "./pair-table.js";
import { type TextBatch, URL_FIELD } from "./text-batch.js";
import { FIELD_END, type Tokenizer } from "./tokenizer.js";
import { createTokenizer, termCount, type Vocabulary } from "./vocabulary.js";

/** How much a word counts by where it stands, against 1 for a word far into the description. */
export interface FieldWeights {
  readonly title: number;
  /** A further factor for the title's last word, which in English tends to name the thing. */
  readonly titleEnd: number;
  /** The description's first word. The word at place i counts 1 + (lead − 1) / (1 + i / 3). */
  readonly lead: number;
  readonly url: number;
  /** The discount on a word's repeats: 1 sums their weights, as raw counts do, and 0 keeps only the largest. */
  readonly repeat: number;
}

export const RAW_COUNTS: FieldWeights = { title: 1, titleEnd: 1, lead: 1, url: 1, repeat: 1 };

const TITLE = 0;
const DESCRIPTION = 1;
const LEAD_LENGTH = 64;
const MAX_BASE = 2 ** 30;

/** Turns texts into tf-idf vectors of unit length, before any boost. A text without fields is read as a description. */
export class Vectorizer {
  readonly tokenizer: Tokenizer;
  /** Absent if the vocabulary has no dictionary. */
  readonly foreign: ForeignTokens | undefined;
  /** In the latest text, the number of known words minus the number of unknown ones. */
  knownSurplus = 0;
  /** How many of the tokenizer's tokens are the latest text's. */
  tokenCount = 0;
  /** The length of the latest vector, before it was normalised. */
  length = 0;
  /** The largest of its rows' product shares. */
  productShare = 0;
  private readonly products: Vocabulary["products"];
  private readonly advertisers: AdvertiserFinder | undefined;
  private readonly bigrams: BigramFinder | undefined;
  private readonly termCount: number;
  private readonly rowWeights: Float32Array;
  private readonly lead: Float32Array;
  /** Each token's field weight, which a pair takes from its second term. */
  private tokenWeights = new Float32Array(0);
  /**
   * A hash table from a row to its place in the unfinished query, plus `base`. Raising `base` after each text makes
   * every entry stale, so the table is never cleared.
   */
  private places = new Int32Array(0);
  private base = 1;

  constructor(
    vocabulary: Vocabulary,
    private readonly fieldWeights: FieldWeights = RAW_COUNTS,
  ) {
    const { dictionary } = vocabulary;
    this.foreign =
      dictionary && new ForeignTokens(dictionary, vocabulary, (word) => this.tokenizer.tokensOf(word));
    this.tokenizer = createTokenizer(vocabulary, this.foreign);
    this.bigrams = vocabulary.bigrams && new BigramFinder(vocabulary.bigrams);
    this.advertisers = vocabulary.advertisers && new AdvertiserFinder(vocabulary.advertisers);
    this.products = vocabulary.products;
    this.termCount = termCount(vocabulary);
    this.rowWeights = vocabulary.weights;
    this.lead = Float32Array.from(
      { length: LEAD_LENGTH },
      (_, place) => 1 + (fieldWeights.lead - 1) / (1 + place / 3),
    );
  }

  /** Writes one text's vector into the last, unfinished query of `queries`. The caller ends that query. */
  append(texts: TextBatch, index: number, queries: Queries, language: number = DETECT): void {
    const { tokenizer, foreign } = this;
    const count = foreign ? foreign.scan(tokenizer, texts, index, language) : tokenizer.scan(texts, index);
    this.tokenCount = count;
    if (count >= this.tokenWeights.length || this.base > MAX_BASE) this.makeRoom(count);
    queries.reserve(2 * count + 1);
    this.addTokens(count, queries);
    if (this.bigrams) this.addBigrams(this.bigrams, count, queries);
    if (this.advertisers) this.addAdvertiser(this.advertisers, texts, index, queries);
    this.base += queries.size;

    const { rowWeights } = this;
    const { rows, weights, start, size } = queries;
    let square = 0;
    for (let at = start; at < size; at++) {
      const weight = weights[at] * rowWeights[rows[at]];
      weights[at] = weight;
      square += weight * weight;
    }
    const length = Math.sqrt(square);
    this.length = length;
    const scale = length > 0 ? 1 / length : 0;
    for (let at = start; at < size; at++) weights[at] *= scale;
    if (this.products && size > start) this.boostProduct(this.products, queries);
  }

  /** Whether the latest text has a word before its URL. */
  hasText(): boolean {
    const { tokens } = this.tokenizer;
    return this.tokenCount < URL_FIELD || tokens[TITLE] !== FIELD_END || tokens[DESCRIPTION] !== FIELD_END;
  }

  private boostProduct({ shares, boost }: NonNullable<Vocabulary["products"]>, queries: Queries): void {
    const { rows, weights, start, size } = queries;
    let best = start;
    for (let at = start + 1; at < size; at++) if (shares[rows[at]] > shares[rows[best]]) best = at;
    this.productShare = shares[rows[best]];
    weights[best] += boost * this.productShare;
  }

  private makeRoom(count: number): void {
    const room = 2 ** Math.ceil(Math.log2(count + 1024));
    this.tokenWeights = new Float32Array(room);
    this.places = new Int32Array(4 * room);
    this.base = 1;
  }

  private addTokens(count: number, queries: Queries): void {
    const { tokens, fieldEnds } = this.tokenizer;
    const { fieldWeights, lead, termCount, tokenWeights } = this;
    let field = fieldEnds > 0 ? TITLE : DESCRIPTION;
    let place = 0;
    let weight = 1;
    let surplus = 0;
    for (let i = 0; i < count; i++) {
      const token = tokens[i];
      if (token === FIELD_END) {
        field++;
        continue;
      }
      // Tokens from `termCount` up are 4-grams, which keep the weight of the UNKNOWN token before them.
      if (token < termCount) {
        if (field === DESCRIPTION) weight = lead[place < LEAD_LENGTH - 1 ? place++ : place];
        else if (field !== TITLE) weight = fieldWeights.url;
        else
          weight =
            tokens[i + 1] === FIELD_END ? fieldWeights.title * fieldWeights.titleEnd : fieldWeights.title;
        // +1 for a term and −1 for UNKNOWN, without a branch.
        surplus += (token >> 31) | 1;
      }
      tokenWeights[i] = weight;
      if (token >= 0) this.addRow(token, weight, queries);
    }
    this.knownSurplus = surplus;
  }

  private addBigrams(bigrams: BigramFinder, count: number, queries: Queries): void {
    const size = bigrams.find(this.tokenizer.tokens, count);
    const { pairs } = bigrams;
    for (let at = 0; at < size; at += PAIR) {
      const row = bigrams.rows.get(pairs[at], pairs[at + 1]);
      if (row !== ABSENT) this.addRow(row, this.tokenWeights[pairs[at + 2]], queries);
    }
  }

  private addAdvertiser(finder: AdvertiserFinder, texts: TextBatch, index: number, queries: Queries): void {
    const { fieldEnds, fieldStarts } = this.tokenizer;
    if (fieldEnds < URL_FIELD) return;
    const end = texts.ends[index];
    let row = fieldEnds > URL_FIELD ? finder.byName(texts.bytes, fieldStarts[URL_FIELD + 1], end) : ABSENT;
    if (row === ABSENT) row = finder.byUrl(texts.bytes, fieldStarts[URL_FIELD], end);
    if (row !== ABSENT) this.addRow(row, 1, queries);
  }

  /** Damped tf: each time that a row recurs, tf = max(tf, weight) + repeat × min(tf, weight). */
  private addRow(row: number, weight: number, queries: Queries): void {
    const { places, base } = this;
    const { rows, weights, size } = queries;
    const mask = places.length - 1;
    let slot = Math.imul(row, 0x9e3779b1) >>> 7;
    for (;;) {
      // Also before the first probe: V8 discards compiled code at a step that it has never seen taken.
      slot = (slot + 1) & mask;
      const at = places[slot] - base;
      if (at < 0) break;
      if (rows[at] !== row) continue;
      const before = weights[at];
      weights[at] = Math.max(before, weight) + this.fieldWeights.repeat * Math.min(before, weight);
      return;
    }
    places[slot] = base + size;
    rows[size] = row;
    weights[size] = weight;
    queries.size = size + 1;
  }
}
