import type { Engine, Hits } from "../engine/engine.js";
import { Queries } from "../sparse/queries.js";
import type { Taxonomy } from "../taxonomy/taxonomy.js";
import { ENGLISH } from "../text/languages/dictionary.js";
import { isBlank, type TextBatch, textAt } from "../text/text-batch.js";
import { Vectorizer } from "../text/vectorizer.js";
import { termCount } from "../text/vocabulary.js";
import { Decoder, type Posterior } from "./decoder.js";
import { explain } from "./explain.js";
import { FlagScorer } from "./flags/flags.js";
import { GibberishFilter, NO_CONTENT } from "./gibberish.js";
import type { ClassifierData, Scorer } from "./method.js";
import { METHODS } from "./methods.js";
import { type ClassifyOptions, resolveOptions, type Settings } from "./options.js";
import { isPlaceholder } from "./placeholders.js";
import { Posteriors } from "./posteriors.js";
import { type Predictions, predictionsFor, REASONS } from "./predictions.js";
import { hasClearLead, logDoubt, productOdds } from "./product-filter.js";
import { MAX_CANDIDATES } from "./tree-softmax.js";

/** Ads for each call into the engine: enough to hide the call's cost, few enough to stay in cache. */
const BLOCK = 128;
const EMPTY = REASONS.indexOf("empty");
const NO_KNOWN_WORDS = REASONS.indexOf("no-known-words");
const NO_PRODUCT = REASONS.indexOf("no-product");
const UNSUPPORTED_LANGUAGE = REASONS.indexOf("unsupported-language");
/** A brand or a URL settles an ad in a language that is not read only if it is this sure. */
const MIN_UNREAD_CONFIDENCE = 0.5;

/** What the decoder takes, for each of some texts. */
export interface Evidence {
  readonly hits: Hits;
  /** The gibberish filter's flags. */
  readonly doubts: Uint8Array;
  /** What the product filter adds to the log-odds of a confidence. */
  readonly shifts: Float64Array;
  /** 1 for each text that was translated. */
  readonly translated: Uint8Array;
}

/** Text to predictions: vectorize, expand, search, decode. Its methods are named as in scikit-learn. */
export class Classifier {
  readonly vectorizer: Vectorizer;
  readonly scorer: Scorer;
  readonly flagScorer: FlagScorer | undefined;
  private readonly defaults: Settings;
  private readonly decoder: Decoder;
  private readonly filter: GibberishFilter | undefined;
  private readonly queries = new Queries();
  /** The filter's flags for each ad of the latest block. */
  private readonly doubts = new Uint8Array(BLOCK);
  /** `productOdds` of each of those ads. */
  private readonly odds = new Float64Array(BLOCK);
  /** Their languages, and 1 for each that was translated. */
  private readonly languages = new Uint8Array(BLOCK);
  private readonly translated = new Uint8Array(BLOCK);
  private readonly languageCodes: readonly string[] | undefined;

  constructor(
    readonly data: ClassifierData,
    readonly taxonomy: Taxonomy,
    engine: Engine,
  ) {
    const method = METHODS[data.method];
    this.defaults = resolveOptions({}, data.expansion);
    this.vectorizer = new Vectorizer(data.vocabulary, data.fieldWeights);
    this.languageCodes = data.vocabulary.dictionary?.languages.map(({ code }) => code);
    this.scorer = method.scorer(data, engine, taxonomy);
    this.flagScorer = data.flags && new FlagScorer(data.flags, termCount(data.vocabulary));
    this.decoder = new Decoder(
      taxonomy,
      this.scorer.nodes,
      data.calibration,
      method.scoresAreLogits === true,
    );
    this.filter = method.filtersGibberish ? new GibberishFilter(data.vocabulary, this.vectorizer) : undefined;
  }

  /** Checks a caller's options, and fills in the model's own. */
  settings(options?: ClassifyOptions): Settings {
    return options === undefined
      ? this.defaults
      : resolveOptions(options, this.defaults, this.data.vocabulary.dictionary?.languages);
  }

  /** Overwrites and returns `reused` if it has room, which spares a small call most of its cost. */
  predict(texts: TextBatch, settings: Settings = this.defaults, reused?: Predictions): Predictions {
    const predictions = predictionsFor(texts.ends.length, settings.top, reused);
    if (settings.posteriors)
      predictions.posteriors ??= new Posteriors(predictions.found.length, this.data.flags?.names.length ?? 0);
    else predictions.posteriors = undefined;
    for (let from = 0; from < predictions.count; from += BLOCK)
      this.predictBlock(texts, from, settings, predictions);
    predictions.languageCodes = this.languageCodes;
    predictions.explanations = settings.explain
      ? explain(this, texts, predictions, settings, this.queries)
      : undefined;
    return predictions;
  }

  predictProba(texts: TextBatch, settings: Settings = this.defaults): (Posterior | undefined)[] {
    return this.decoder.predictProba(this.decisionFunction(texts, settings));
  }

  /** The raw scores of each text's best `MAX_CANDIDATES` columns. */
  decisionFunction(texts: TextBatch, settings: Settings = this.defaults): Hits {
    return this.evidence(texts, settings, MAX_CANDIDATES).hits;
  }

  /** Each text has `top` slots in the hits. */
  evidence(texts: TextBatch, settings: Settings, top: number): Evidence {
    const count = texts.ends.length;
    const all = {
      found: new Uint32Array(count),
      columns: new Uint32Array(count * top),
      scores: new Float32Array(count * top),
    };
    const [doubts, shifts, translated] = [
      new Uint8Array(count),
      new Float64Array(count),
      new Uint8Array(count),
    ];
    for (let from = 0; from < count; from += BLOCK) {
      const queries = this.vectorize(texts, from, settings);
      const hits = this.scorer.rank(queries, top, settings.exact, Number.POSITIVE_INFINITY);
      for (let slot = 0, ad = from; slot < queries.count; slot++, ad++) {
        all.found[ad] = this.foundIn(hits, slot);
        doubts[ad] = this.doubts[slot];
        shifts[ad] = this.shiftOf(this.oddsOf(slot, hits.scores[slot * top]));
        translated[ad] = this.translated[slot];
      }
      all.columns.set(hits.columns.subarray(0, queries.count * top), from * top);
      all.scores.set(hits.scores.subarray(0, queries.count * top), from * top);
    }
    return { hits: all, doubts, shifts, translated };
  }

  close(): void {
    this.scorer.close();
  }

  private predictBlock(texts: TextBatch, from: number, settings: Settings, out: Predictions): void {
    const { count, margin } = this.decoder.hitsNeeded(settings.top);
    const queries = this.vectorize(texts, from, settings, out.posteriors);
    const hits = this.scorer.rank(queries, count, settings.exact, margin);
    for (let slot = 0, ad = from; slot < queries.count; slot++, ad++) {
      if (out.posteriors?.isCleared[ad]) {
        out.found[ad] = 0;
        continue;
      }
      const first = slot * count;
      let end = first + this.foundIn(hits, slot);
      if (this.isUnread(slot)) {
        // Judged before `minConfidence` climbs the tree, where confidence only grows.
        this.predictOne(hits, first, end, slot, 0, out, ad);
        if (out.found[ad] === 0 || out.confidences[ad * out.top] < MIN_UNREAD_CONFIDENCE) end = first;
      }
      this.predictOne(hits, first, end, slot, settings.minConfidence, out, ad);
      out.languages[ad] = this.languages[slot];
      if (out.found[ad] === 0) this.settleReason(texts, slot, out, ad);
    }
  }

  private predictOne(
    hits: Hits,
    first: number,
    end: number,
    slot: number,
    minConfidence: number,
    out: Predictions,
    ad: number,
  ): void {
    const odds = end === first ? 0 : this.oddsOf(slot, hits.scores[first]);
    if (end === first || (odds < 0 && !hasClearLead(hits, first, end))) {
      out.found[ad] = 0;
      out.reasons[ad] = end === first ? NO_KNOWN_WORDS : NO_PRODUCT;
      return;
    }
    this.decoder.predict(hits, first, end, this.doubts[slot], this.shiftOf(odds), minConfidence, out, ad);
  }

  private settleReason(texts: TextBatch, slot: number, out: Predictions, ad: number): void {
    // Lorem ipsum is in no language.
    if (this.translated[slot] && isPlaceholder(texts, ad)) out.languages[ad] = ENGLISH;
    else if (this.isUnread(slot)) out.reasons[ad] = UNSUPPORTED_LANGUAGE;
    else if (out.reasons[ad] === NO_KNOWN_WORDS && isBlank(textAt(texts, ad))) out.reasons[ad] = EMPTY;
  }

  private isUnread(slot: number): boolean {
    return (
      this.translated[slot] === 1 && !this.data.vocabulary.dictionary?.languages[this.languages[slot]].isRead
    );
  }

  /** The log-odds that an ad names a product. */
  private oddsOf(slot: number, topScore: number): number {
    const { productFilter } = this.data;
    return productFilter ? this.odds[slot] + productFilter.topLogit * topScore : 0;
  }

  private shiftOf(odds: number): number {
    const { productFilter } = this.data;
    return productFilter ? productFilter.confidence * logDoubt(odds) : 0;
  }

  private foundIn(hits: Hits, slot: number): number {
    return this.doubts[slot] & NO_CONTENT ? 0 : hits.found[slot];
  }

  /** The queries of the block that starts at `from`. */
  private vectorize(texts: TextBatch, from: number, settings: Settings, posteriors?: Posteriors): Queries {
    const { queries, vectorizer, filter } = this;
    const { foreign } = vectorizer;
    const { productFilter } = this.data;
    const expander = settings.alpha > 0 ? this.scorer.expander(settings.exact) : undefined;
    const to = Math.min(from + BLOCK, texts.ends.length);
    queries.clear();
    for (let ad = from; ad < to; ad++) {
      vectorizer.append(texts, ad, queries, settings.language);
      if (foreign) {
        this.languages[ad - from] = foreign.language;
        this.translated[ad - from] = +foreign.isTranslated;
      }
      if (filter) this.doubts[ad - from] = filter.doubts(texts, ad, queries);
      if (productFilter)
        this.odds[ad - from] = productOdds(productFilter, vectorizer, queries.size - queries.start);
      if (posteriors) this.keepReading(posteriors, ad, ad - from, settings);
      expander?.expand(queries, settings);
      queries.endQuery();
    }
    return queries;
  }

  /** For the ad that has just been vectorized. */
  private keepReading(out: Posteriors, ad: number, slot: number, { flags, flagFloors }: Settings): void {
    const { vectorizer, queries } = this;
    out.hasText[ad] = +vectorizer.hasText();
    out.isUnread[ad] = +this.isUnread(slot);
    this.flagScorer?.score(vectorizer, out.flagScores, ad, flags);
    // Only the decoder can tell whether a text that the filter doubts has been read.
    const isPlain = this.filter !== undefined && this.doubts[slot] === 0 && out.isUnread[ad] === 0;
    out.isCleared[ad] = +(isPlain && flagFloors !== undefined && isBelow(out.flagScores, ad, flagFloors));
    if (out.isCleared[ad]) queries.size = queries.start;
  }
}

function isBelow(scores: Float32Array, ad: number, floors: readonly number[]): boolean {
  for (let flag = 0; flag < floors.length; flag++)
    if (scores[ad * floors.length + flag] >= floors[flag]) return false;
  return true;
}
