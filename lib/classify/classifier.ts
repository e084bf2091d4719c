import type { ExpansionSettings } from "../associations/expansion.js";
import type { Engine, Hits } from "../engine/engine.js";
import { Queries } from "../sparse/queries.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import { FIELD_SEPARATOR, type TextBatch, textAt } from "../text/text-batch.js";
import { Vectorizer } from "../text/vectorizer.js";
import { CONTENDERS, Decoder, MARGIN } from "./decoder.js";
import { FILLER, SCRAP, Substance, WORD } from "./gibberish.js";
import type { ClassifierData, Scorer } from "./method.js";
import { METHODS } from "./methods.js";
import { type Answers, REASONS } from "./predictions.js";

export interface Settings extends ExpansionSettings {
  readonly top: number;
  readonly minConfidence: number;
  readonly exact: boolean;
}

/** Ads for each call into the engine: enough to hide the call, few enough to stay in cache. */
const BLOCK = 128;
/** What an answer needs when its ad's words are mostly unknown or all scraps, as in gibberish. */
const DOUBTFUL_CONFIDENCE = 0.5;
const NO_MARGIN = Number.POSITIVE_INFINITY;

const EMPTY = REASONS.indexOf("empty");
const NO_KNOWN_WORDS = REASONS.indexOf("no-known-words");
const LOW_CONFIDENCE = REASONS.indexOf("low-confidence");

/** Text to answers: vectorize, expand, rank, decode. */
export class Classifier {
  readonly vectorizer: Vectorizer;
  readonly scorer: Scorer;
  readonly decoder: Decoder;
  private readonly queries = new Queries();
  private readonly doubtful = new Uint8Array(BLOCK);
  private readonly grades = new Uint8Array(BLOCK).fill(WORD);
  /** Absent from the published methods, which never abstain unasked. */
  private readonly substance: Substance | undefined;

  constructor(
    readonly data: ClassifierData,
    readonly taxonomy: Taxonomy,
    engine: Engine,
  ) {
    this.vectorizer = new Vectorizer(data.vocabulary, data.emphasis);
    this.scorer = METHODS[data.method].scorer(data, engine, taxonomy);
    this.decoder = new Decoder(taxonomy, this.scorer.nodes, data.calibration);
    this.substance = data.method === "auto" ? new Substance(data.vocabulary, this.vectorizer) : undefined;
  }

  /** Fills `answers`, whose `top` must be that of the settings. */
  classify(texts: TextBatch, settings: Settings, answers: Answers): Answers {
    const stride = Math.max(this.decoder.hasTwins ? 2 * settings.top : settings.top, CONTENDERS);
    const margin = settings.top > 1 ? NO_MARGIN : MARGIN / this.decoder.calibration.sharpness;
    answers.count = texts.ends.length;
    for (let from = 0; from < answers.count; from += BLOCK) {
      const to = Math.min(from + BLOCK, answers.count);
      const hits = this.scorer.rank(
        this.vectorize(texts, from, to, settings),
        stride,
        settings.exact,
        margin,
      );
      for (let ad = from; ad < to; ad++) {
        const slot = ad - from;
        if (hits.found[slot] > 0 && this.grades[slot] !== FILLER) {
          this.answer(hits, slot, stride, settings.minConfidence, answers, ad);
        } else {
          answers.found[ad] = 0;
          answers.reasons[ad] = isBlank(textAt(texts, ad)) ? EMPTY : NO_KNOWN_WORDS;
        }
      }
    }
    return answers;
  }

  /** The contenders of every text, `CONTENDERS` slots each, for tuning and matching to decode in their own ways. */
  contenders(texts: TextBatch, settings: ExpansionSettings, exact = false): Hits {
    const count = texts.ends.length;
    const all = {
      found: new Uint32Array(count),
      columns: new Uint32Array(count * CONTENDERS),
      scores: new Float32Array(count * CONTENDERS),
    };
    for (let from = 0; from < count; from += BLOCK) {
      const size = Math.min(BLOCK, count - from);
      const hits = this.scorer.rank(
        this.vectorize(texts, from, from + size, { ...settings, exact }),
        CONTENDERS,
        exact,
        NO_MARGIN,
      );
      for (let slot = 0; slot < size; slot++)
        all.found[from + slot] = this.grades[slot] === FILLER ? 0 : hits.found[slot];
      all.columns.set(hits.columns.subarray(0, size * CONTENDERS), from * CONTENDERS);
      all.scores.set(hits.scores.subarray(0, size * CONTENDERS), from * CONTENDERS);
    }
    return all;
  }

  close(): void {
    this.scorer.close();
  }

  private vectorize(
    texts: TextBatch,
    from: number,
    to: number,
    settings: ExpansionSettings & { exact: boolean },
  ): Queries {
    const { queries, vectorizer, substance } = this;
    const expander = settings.alpha > 0 ? this.scorer.expander(settings.exact) : undefined;
    queries.clear();
    for (let ad = from; ad < to; ad++) {
      vectorizer.append(texts, ad, queries);
      if (substance) {
        this.doubtful[ad - from] = +(vectorizer.knownSurplus < 0);
        this.grades[ad - from] = substance.of(texts, ad, queries);
      }
      expander?.expand(queries, settings);
      queries.endQuery();
    }
    return queries;
  }

  private answer(
    hits: Hits,
    slot: number,
    stride: number,
    minConfidence: number,
    answers: Answers,
    ad: number,
  ): void {
    const { decoder } = this;
    const first = slot * stride;
    // The published methods report their own scores.
    const isProbabilistic = this.data.method === "auto";
    decoder.weigh(hits, first, hits.found[slot]);
    let node = decoder.answer();
    let mass = decoder.mass(node);
    let confidence = decoder.confidence(mass);
    if (this.doubtful[slot] === 1 && confidence < DOUBTFUL_CONFIDENCE) node = ROOT;
    // Scraps that point nowhere still add up to a sure parent, the largest one, so their best category must be sure.
    if (
      this.grades[slot] === SCRAP &&
      decoder.confidence(decoder.share(hits.scores[first])) < DOUBTFUL_CONFIDENCE
    )
      node = ROOT;
    while (confidence < minConfidence && node !== ROOT) {
      node = this.taxonomy.parents[node];
      mass = node === ROOT ? 0 : decoder.mass(node);
      confidence = decoder.confidence(mass);
    }
    if (node === ROOT) {
      answers.found[ad] = 0;
      answers.reasons[ad] = LOW_CONFIDENCE;
      return;
    }

    const start = ad * answers.top;
    let at = start;
    answers.nodes[at] = node;
    answers.scores[at] = isProbabilistic ? mass : hits.scores[first];
    answers.confidences[at++] = confidence;
    for (let hit = first; at < start + answers.top && hit < first + hits.found[slot]; hit++) {
      const other = this.scorer.nodes[hits.columns[hit]];
      // An ancestor of the answer would add nothing to it.
      if (other === node || (isProbabilistic && this.taxonomy.contains(other, node))) continue;
      if (decoder.hasTwins && answers.nodes.subarray(start, at).includes(other)) continue;
      const otherMass = decoder.mass(other);
      answers.nodes[at] = other;
      answers.scores[at] = isProbabilistic ? decoder.share(hits.scores[hit]) : hits.scores[hit];
      // Calibration is fitted on best answers, and has a floor that a rival must not get for nothing.
      const most = this.taxonomy.contains(node, other) ? confidence : 1 - confidence;
      answers.confidences[at] = Math.min(decoder.confidence(otherMass), isProbabilistic ? most : 1);
      if (answers.confidences[at] >= minConfidence) at++;
    }
    answers.found[ad] = at - start;
  }
}

function isBlank(text: string): boolean {
  return text.replaceAll(FIELD_SEPARATOR, "").trim() === "";
}
