import { type RelatedTerm, relatedTerms } from "../associations/related.js";
import type { Documents } from "../build/options.js";
import { invalid, requiredText, threadCount, wholeNumber } from "../check-options.js";
import { type ClassifyOptions, type ResolvedOptions, resolveOptions } from "../classify/options.js";
import { type Answers, createAnswers } from "../classify/predictions.js";
import type { Evaluation } from "../evaluate/evaluation.js";
import { type AdInput, idOfAd, isBatch, packAds, SingleText, textOfAd } from "../io/read/ad-objects.js";
import type { AdSource } from "../io/read/ad-source.js";
import type { AdBatch, AdOptions } from "../io/read/ads.js";
import { describeModel, type ModelInfo } from "../model/info.js";
import { LoadedModel, type OpenOptions } from "../model/loaded-model.js";
import type { Suggester } from "../suggest/suggester.js";
import type { ConceptOptions, ConceptView, Suggestion, SuggestOptions } from "../suggest/suggestion.js";
import type { EvaluateOptions } from "./evaluate.js";
import type { Inventory } from "./inventory.js";
import { openSuggester } from "./open-suggester.js";
import { type Result, toResult } from "./results.js";
import { ModelThreads } from "./threads.js";

export interface AsyncOptions extends ClassifyOptions {
  /** How many worker threads to use. Default: one for each core. The first call decides. */
  readonly threads?: number;
}

/** The options for reading apply when the source is a file or a stream of bytes. */
export interface StreamOptions
  extends ClassifyOptions,
    Pick<AdOptions, "columns" | "inputFormat" | "onNotice"> {}

/** Ads are packed this many at a time, which keeps each step in cache. */
const CHUNK = 1024;

/** Opens a model file, or without a path the starter model. The file is checked, and may change afterwards. */
export function openModel(path?: string, options?: OpenOptions): Model {
  return new Model(LoadedModel.open(path, options));
}

export class Model {
  readonly #loaded: LoadedModel;
  readonly #defaults: ResolvedOptions;
  readonly #single = new SingleText();
  #answers = createAnswers(CHUNK, 1);
  #threads?: ModelThreads;
  #suggester?: Suggester;

  /** @internal Users call `openModel`. */
  constructor(loaded: LoadedModel) {
    this.#loaded = loaded;
    this.#defaults = resolveOptions({}, loaded.contents.classifier.expansion);
  }

  classify(ad: AdInput, options?: ClassifyOptions): Result {
    const settings = this.#resolve(options);
    const texts = this.#single.of(textOfAd(ad));
    const id = idOfAd(ad);
    const answers = this.#loaded.classifier.classify(texts, settings, this.#answersFor(1, settings));
    return toResult(
      this.#loaded.taxonomy,
      answers,
      0,
      1,
      id,
      this.#loaded.explain(texts, answers, settings)?.[0],
    );
  }

  /** One result for each ad, in order. */
  classifyBatch(ads: readonly AdInput[], options?: ClassifyOptions): Result[] {
    const settings = this.#resolve(options);
    const results: Result[] = [];
    for (const batch of chunksOf(ads)) this.#classifyInto(results, results.length + 1, batch, settings);
    return results;
  }

  /** The same on worker threads, which leaves the event loop free. */
  async classifyBatchAsync(ads: readonly AdInput[], options: AsyncOptions = {}): Promise<Result[]> {
    const settings = this.#resolve(options);
    this.#threads ??= this.#loaded.own(
      new ModelThreads(this.#loaded, threadCount("threads", options.threads)),
    );
    const results: Result[] = [];
    for await (const { batch, answers, explanations } of this.#threads.classify(chunksOf(ads), settings)) {
      this.#appendResults(results, results.length + 1, batch, answers, explanations);
    }
    return results;
  }

  /** Classifies ads as they come, in constant memory: from any iterable, a file's path, or a stream of bytes. */
  async *classifyStream(source: AdSource, options: StreamOptions = {}): AsyncGenerator<Result, void> {
    const settings = this.#resolve(options);
    const { openAdSource } = await import("../io/read/ad-source.js");
    const opened = await openAdSource(source, options);
    let row = 1;
    for await (const item of opened) {
      if (isBatch(item)) {
        const results: Result[] = [];
        this.#classifyInto(results, row, item, settings);
        row += results.length;
        for (const result of results) yield result;
      } else {
        const result = this.classify(item, options);
        result.row = row++;
        yield result;
      }
    }
  }

  /** Measures the answers against labelled documents. Files are streamed, in constant memory. */
  async evaluate(documents: Documents, options: EvaluateOptions = {}): Promise<Evaluation> {
    return (await import("./evaluate.js")).evaluate(this.#loaded, documents, options);
  }

  /** The terms that people search for together with `term`; none if the model has no query log. */
  related(term: string, options: { readonly top?: number } = {}): RelatedTerm[] {
    const { classifier } = this.#loaded;
    const top = wholeNumber("top", options.top, 1) ?? 10;
    return relatedTerms(classifier, requiredText("term", term), top);
  }

  /** Keywords to bid on, for each sense of `keyword`. */
  suggest(keyword: string, options?: SuggestOptions): Suggestion {
    return this.#suggesting().suggest(keyword, options);
  }

  /** A concept's content and children. `category` is a path, a name or an id; without one, the root. */
  concept(category?: string, options?: ConceptOptions): ConceptView {
    return this.#suggesting().concept(category, options);
  }

  /** Indexes an inventory of ads once, to rank them for any number of pages. */
  async indexAds(
    source: AdSource,
    options?: Pick<AdOptions, "columns" | "inputFormat" | "onNotice">,
  ): Promise<Inventory> {
    return (await import("./index-ads.js")).indexAds(this.#loaded, source, options);
  }

  info(): ModelInfo {
    return describeModel(this.#loaded);
  }

  /** Frees the model's memory and threads. Later calls throw `MODEL_CLOSED`; closing again does nothing. */
  close(): void {
    this.#loaded.close();
  }

  #suggesting(): Suggester {
    this.#loaded.checkOpen();
    this.#suggester ??= openSuggester(this.#loaded);
    return this.#suggester;
  }

  #resolve(options: ClassifyOptions | undefined): ResolvedOptions {
    this.#loaded.checkOpen();
    if (options === undefined) return this.#defaults;
    if (options === null) throw invalid("options", "an object", options);
    return resolveOptions(options, this.#defaults);
  }

  #answersFor(count: number, { top }: ResolvedOptions): Answers {
    if (this.#answers.top !== top || this.#answers.found.length < count)
      this.#answers = createAnswers(count, top);
    return this.#answers;
  }

  #classifyInto(results: Result[], firstRow: number, batch: AdBatch, settings: ResolvedOptions): void {
    const answers = this.#loaded.classifier.classify(
      batch.texts,
      settings,
      this.#answersFor(batch.texts.ends.length, settings),
    );
    this.#appendResults(
      results,
      firstRow,
      batch,
      answers,
      this.#loaded.explain(batch.texts, answers, settings),
    );
  }

  #appendResults(
    results: Result[],
    firstRow: number,
    { ids }: AdBatch,
    answers: Answers,
    explanations?: Result["explanation"][],
  ): void {
    this.#loaded.checkOpen();
    for (let ad = 0; ad < answers.count; ad++) {
      results.push(
        toResult(this.#loaded.taxonomy, answers, ad, firstRow + ad, ids?.[ad], explanations?.[ad]),
      );
    }
  }
}

function* chunksOf(ads: readonly AdInput[]): Generator<AdBatch> {
  if (!Array.isArray(ads)) throw invalid("ads", "an array", ads);
  for (let from = 0; from < ads.length; from += CHUNK) {
    yield packAds(Array.from(ads.slice(from, from + CHUNK)));
  }
}
