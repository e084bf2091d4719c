import { asBuffer } from "../arrays.js";
import { type RelatedTerm, relatedTerms } from "../associations/related.js";
import { checkNames, requiredText, wholeNumber } from "../check-options.js";
import type { ClassifyOptions, Settings } from "../classify/options.js";
import type { Predictions } from "../classify/predictions.js";
import type { Encoder } from "../encoder/encoder.js";
import { isThorough, type ThoroughOptions } from "../encoder/options.js";
import { AdtopicError } from "../errors.js";
import type { Evaluation } from "../evaluate/evaluation.js";
import type { Source } from "../io/bytes/source.js";
import {
  type AdInput,
  type Ads,
  idOfAd,
  isBatch,
  isList,
  packAds,
  packInBatches,
  textOfAd,
} from "../io/read/ad-objects.js";
import type { AdSource, AdSourceOptions } from "../io/read/ad-source.js";
import type { AdBatch } from "../io/read/ads.js";
import type { Documents } from "../io/read/labelled-batches.js";
import { describeModel, type ModelInfo } from "../model/info.js";
import { LoadedModel, type OpenOptions, type SharedModel } from "../model/loaded-model.js";
import type { WorkerPool } from "../parallel/pool.js";
import type { KeywordEvaluation } from "../suggest/judge/evaluate.js";
import type { Question } from "../suggest/judge/judgment.js";
import type { Suggester } from "../suggest/suggester.js";
import type { ConceptOptions, ConceptView, Suggestion, SuggestOptions } from "../suggest/suggestion.js";
import type { Ad } from "../text/text-batch.js";
import type { EvaluateOptions } from "./evaluate.js";
import type { FileOptions, FileSummary } from "./files/classify-file.js";
import type { ScreenFileOptions, ScreenSummary } from "./files/screen-file.js";
import type { Inventory, SharedInventory } from "./inventory.js";
import type { JudgingOptions } from "./judge.js";
import { openSuggester } from "./open-suggester.js";
import * as names from "./option-names.js";
import { type Result, toResult } from "./results.js";
import { appendScreenings, resolveScreening, type ScreenOptions, type ScreenResult } from "./screen.js";
import { Tasks } from "./tasks.js";
import { encoderFor } from "./thorough.js";
import { createModelPool, mapInOrder, resolveThreads, runOnBatches } from "./threads.js";

export interface AsyncOptions extends ClassifyOptions, ThoroughOptions {
  /** How many worker threads to use. Default: one for each core. The first call fixes the pool's size. */
  readonly threads?: number;
}

export interface StreamOptions extends ClassifyOptions, AdSourceOptions, ThoroughOptions {}

/**
 * Opens a model file, or without a path the starter model. Unless `inPlace`, the file may change afterwards.
 * Given what `share()` returned on another thread, it uses that model's memory.
 */
export function openModel(path?: string | SharedModel, options?: OpenOptions): Model {
  checkNames(options, names.OPEN);
  const isShared = "handle" in Object(path);
  return new Model(
    isShared ? LoadedModel.join(path as SharedModel) : LoadedModel.open(path as string | undefined, options),
  );
}

function refuseThorough(options: object | undefined, call: string): void {
  if ((options as ThoroughOptions | undefined)?.thorough)
    throw new AdtopicError("INVALID_OPTION", `thorough needs an asynchronous call, such as ${call}`);
}

export class Model {
  readonly #loaded: LoadedModel;
  readonly #tasks: Tasks;
  #workers?: { readonly pool: WorkerPool; readonly threads: number };
  #suggester?: Suggester;

  /** @internal Users call `openModel`. */
  constructor(loaded: LoadedModel) {
    this.#loaded = loaded;
    this.#tasks = new Tasks(loaded);
  }

  classify(ad: AdInput, options?: ClassifyOptions): Result {
    return this.#classify(ad, this.#settings(options));
  }

  /** One result for each ad, in order. */
  classifyBatch(ads: Ads, options?: ClassifyOptions): Result[] {
    const settings = this.#settings(options);
    const results: Result[] = [];
    for (const batch of packInBatches(ads))
      this.#append(results, batch, this.#tasks.predictInPlace(batch.texts, settings));
    return results;
  }

  /** The same results as a JSON array, written without making their objects. */
  classifyBatchJson(ads: Ads, options?: ClassifyOptions): string {
    const settings = this.#settings(options);
    const writer = this.#tasks.writer({ format: "json" }, settings);
    let json = writer.head();
    let row = 1;
    for (const batch of packInBatches(ads)) {
      const bytes = writer.rows({
        batch,
        predictions: this.#tasks.predictInPlace(batch.texts, settings),
        firstRow: row,
      });
      json += asBuffer(bytes).toString();
      writer.recycle(bytes);
      row += batch.texts.ends.length;
    }
    return json + writer.tail;
  }

  /** As `classifyBatch`, on worker threads, which leaves the event loop free. */
  async classifyBatchAsync(ads: Ads, options: AsyncOptions = {}): Promise<Result[]> {
    const settings = this.#settings(options, names.ASYNC);
    // Packed at once, so that the caller may change the array and its ads while the workers run.
    const batches = [...packInBatches(ads)];
    const encoder = isThorough(options) && (await encoderFor(this.#loaded, options));
    const predicted = encoder
      ? runOnBatches(this.#tasks, "predict", batches, ({ texts }) => ({ texts, settings }), encoder)
      : this.#predictOnWorkers(batches, settings, resolveThreads(options.threads));
    const results: Result[] = [];
    for await (const [batch, predictions] of predicted) this.#append(results, batch, predictions);
    return results;
  }

  /** Classifies ads as they come, in constant memory: from any iterable, a file's path, or a stream of bytes. */
  async *classifyStream(source: AdSource, options: StreamOptions = {}): AsyncGenerator<Result, void> {
    const settings = this.#settings(options, names.STREAM);
    const { openAdSource } = await import("../io/read/ad-source.js");
    const encoder = await encoderFor(this.#loaded, options);
    let row = 1;
    for await (const item of await openAdSource(source, options)) {
      const results = encoder
        ? await this.#classifyThoroughly(isBatch(item) ? item : packAds([item], row - 1), settings, encoder)
        : isBatch(item)
          ? this.#append([], item, this.#tasks.predictInPlace(item.texts, settings))
          : [this.#classify(item, settings)];
      for (const result of results) {
        result.row = row++;
        yield result;
      }
    }
  }

  /** Writes one result for each ad, in order and in constant memory, as `adtopic classify` does. */
  async classifyFile(source: AdSource, options: FileOptions): Promise<FileSummary> {
    return (await import("./files/classify-file.js")).classifyFile(
      this.#tasks,
      source,
      checkNames(options, names.FILE),
    );
  }

  /** Whether an ad may run under a policy. A list of ads, or an OpenRTB bid response, gives a list of results. */
  screen(ad: Ad | string, options?: ScreenOptions): ScreenResult;
  screen(ads: Ads, options?: ScreenOptions): ScreenResult[];
  screen(ads: AdInput | Ads, options: ScreenOptions = {}): ScreenResult | ScreenResult[] {
    refuseThorough(options, "screenAsync");
    const { settings, policy } = resolveScreening(this.#loaded, checkNames(options, names.SCREEN));
    if (!isList(ads))
      return appendScreenings(
        [],
        { ids: [idOfAd(ads)] },
        this.#tasks.screenOne(textOfAd(ads), settings, policy),
      )[0];
    const results: ScreenResult[] = [];
    for (const batch of packInBatches(ads))
      appendScreenings(results, batch, this.#tasks.screen({ texts: batch.texts, settings }, policy));
    return results;
  }

  /** As `screen` for a list, and it can ask for the second opinion. */
  async screenAsync(ads: Ads, options: ScreenOptions & ThoroughOptions = {}): Promise<ScreenResult[]> {
    const { settings, policy } = resolveScreening(this.#loaded, checkNames(options, names.SCREEN_ASYNC));
    const batches = [...packInBatches(ads)];
    const encoder = await encoderFor(this.#loaded, options);
    const results: ScreenResult[] = [];
    for (const batch of batches) {
      const { texts } = batch;
      const embeddings = encoder && (await this.#tasks.embed(texts, settings, encoder));
      appendScreenings(results, batch, this.#tasks.screen({ texts, settings, embeddings }, policy));
    }
    return results;
  }

  /** Writes each ad's verdict, in order and in constant memory, as `adtopic screen` does. */
  async screenFile(source: AdSource, options: ScreenFileOptions): Promise<ScreenSummary> {
    return (await import("./files/screen-file.js")).screenFile(
      this.#tasks,
      source,
      checkNames(options, names.SCREEN_FILE),
    );
  }

  /** Measures the predictions against labelled documents. Files are streamed, in constant memory. */
  async evaluate(documents: Documents, options: EvaluateOptions = {}): Promise<Evaluation> {
    return (await import("./evaluate.js")).evaluate(
      this.#tasks,
      documents,
      checkNames(options, names.EVALUATE),
    );
  }

  /** The terms that people search for together with `term`; none if the model has no query log. */
  related(term: string, options: { readonly top?: number } = {}): RelatedTerm[] {
    const { classifier } = this.#loaded;
    const top = wholeNumber("top", checkNames(options, names.TOP).top, 1) ?? 10;
    return relatedTerms(classifier, requiredText("term", term), top);
  }

  /** Keywords to bid on, for each sense of `keyword`. */
  suggest(keyword: string, options?: SuggestOptions): Suggestion {
    return this.#suggesting().suggest(keyword, checkNames(options, names.SUGGEST));
  }

  /** A concept's content and children. `category` is a path, a name or an id; without one, the root. */
  concept(category?: string, options?: ConceptOptions): ConceptView {
    return this.#suggesting().concept(category, checkNames(options, names.TOP));
  }

  /** What every weighting suggests for some keywords, shuffled, for a judge to grade. */
  async poolSuggestions(keywords: Iterable<string>, options: JudgingOptions = {}): Promise<Question[]> {
    return (await import("./judge.js")).poolSuggestions(
      this.#suggesting(),
      keywords,
      checkNames(options, names.JUDGING),
    );
  }

  /** Scores each weighting against a file of those questions, graded from 0 to 3. */
  async evaluateSuggestions(judgments: Source, options: JudgingOptions = {}): Promise<KeywordEvaluation> {
    return (await import("./judge.js")).evaluateSuggestions(
      () => this.#suggesting(),
      judgments,
      checkNames(options, names.JUDGING),
    );
  }

  /** Indexes an inventory of ads once, to rank them for any number of pages. */
  async indexAds(source: AdSource | SharedInventory, options: AdSourceOptions = {}): Promise<Inventory> {
    return (await import("./inventory.js")).indexAds(
      this.#loaded,
      source,
      checkNames(options, names.AD_SOURCE),
    );
  }

  info(): ModelInfo {
    return describeModel(this.#loaded);
  }

  /** A value to post to another thread, where `openModel` takes it while this model is open. Nothing is copied. */
  share(): SharedModel {
    return this.#loaded.share();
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

  #classify(ad: AdInput, settings: Settings): Result {
    this.#loaded.checkOpen();
    return toResult(this.#loaded.taxonomy, this.#tasks.predictOne(textOfAd(ad), settings), 0, 1, idOfAd(ad));
  }

  async #classifyThoroughly(batch: AdBatch, settings: Settings, encoder: Encoder): Promise<Result[]> {
    const { texts } = batch;
    const embeddings = await this.#tasks.embed(texts, settings, encoder);
    return this.#append([], batch, this.#tasks.predict({ texts, settings, embeddings }));
  }

  #predictOnWorkers(
    batches: AdBatch[],
    settings: Settings,
    wanted: number,
  ): AsyncIterable<[AdBatch, Predictions]> {
    this.#workers ??= { pool: createModelPool(this.#loaded, wanted), threads: wanted };
    const { pool, threads } = this.#workers;
    return mapInOrder(batches, threads, async (batch): Promise<[AdBatch, Predictions]> => {
      const task = pool.run<Predictions>("predict", { texts: batch.texts, settings });
      return [batch, await task.finally(() => this.#loaded.checkOpen())];
    });
  }

  #settings(options: ClassifyOptions | undefined, rules = names.CLASSIFY): Settings {
    if (rules === names.CLASSIFY) refuseThorough(options, "classifyBatchAsync");
    return this.#loaded.classifier.settings(checkNames(options, rules));
  }

  #append(results: Result[], { ids }: AdBatch, predictions: Predictions): Result[] {
    this.#loaded.checkOpen();
    for (let ad = 0; ad < predictions.count; ad++)
      results.push(toResult(this.#loaded.taxonomy, predictions, ad, results.length + 1, ids?.[ad]));
    return results;
  }
}
