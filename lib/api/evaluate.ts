import { availableParallelism } from "node:os";
import type { Documents } from "../build/options.js";
import { threadCount } from "../check-options.js";
import type { Settings } from "../classify/classifier.js";
import { type ClassifyOptions, resolveOptions } from "../classify/options.js";
import { AdtopicError } from "../errors.js";
import { nodesByCode } from "../evaluate/codes.js";
import type { Evaluation } from "../evaluate/evaluation.js";
import { LabelReader } from "../evaluate/labels.js";
import { Tally } from "../evaluate/tally.js";
import { type Verdicts, verdictsOn } from "../evaluate/thresholds.js";
import { type Source, sourceName } from "../io/bytes/source.js";
import type { DocumentOptions } from "../io/read/documents.js";
import { labelledBatches } from "../io/read/labelled-batches.js";
import { readTaxonomy } from "../io/read/taxonomy.js";
import type { LoadedModel } from "../model/loaded-model.js";
import type { TaxonomySource } from "../taxonomy/category.js";
import type { Taxonomy } from "../taxonomy/taxonomy.js";
import { TaxonomyBuilder } from "../taxonomy/taxonomy-builder.js";
import type { TextBatch } from "../text/text-batch.js";
import { ModelThreads, TASKS_PER_THREAD } from "./threads.js";

export interface EvaluateOptions extends Omit<ClassifyOptions, "explain">, DocumentOptions {
  /** The taxonomy of the labels, if it is not the model's. Each answer then stands for its code in that one. */
  readonly taxonomy?: Source | TaxonomySource;
  /** Which of the model's code schemes holds that taxonomy's ids. Default: the published one that it is, or the only one. */
  readonly scheme?: string;
  /** Counting the calling one. By default, one for each core once the documents prove many. */
  readonly threads?: number;
  /** Told how many documents are done. */
  readonly onProgress?: (documents: number) => void;
}

/** The taxonomy that answers are judged in. */
interface Yardstick {
  readonly taxonomy: Taxonomy;
  readonly name: string;
  readonly nodeOfAnswer?: Int32Array;
}

/** Shorter inputs end before threads have paid for their start. */
const MIN_BYTES_FOR_THREADS = 2 ** 23;

export async function evaluate(
  model: LoadedModel,
  documents: Documents,
  options: EvaluateOptions,
): Promise<Evaluation> {
  const { expansion, associations } = model.contents.classifier;
  const settings = resolveOptions(options, expansion);
  const threads = threadCount("threads", options.threads) ?? availableParallelism();
  if (settings.alpha > 0 && !associations)
    options.onNotice?.("alpha does nothing, as the model was built without a query log");
  const { taxonomy, name, nodeOfAnswer } = await yardstickFor(model, options);
  const reader = new LabelReader(taxonomy, name);
  const tally = new Tally(taxonomy, settings, nodeOfAnswer);
  let done = 0;
  const batches = labelledBatches(documents, options);
  for await (const [{ labels, placeOf }, verdicts] of withVerdicts(model, batches, settings, threads)) {
    tally.add(
      verdicts,
      labels.map((own, document) => reader.read(own, () => placeOf(document))),
    );
    done += labels.length;
    options.onProgress?.(done);
  }
  model.checkOpen();
  reader.finish(options.onNotice);
  return tally.finish();
}

/** Each batch with its verdicts, in order. Other threads classify a large input, while this one reads and counts. */
async function* withVerdicts<Batch extends { readonly texts: TextBatch }>(
  model: LoadedModel,
  batches: AsyncIterable<Batch>,
  settings: Settings,
  threads: number,
): AsyncGenerator<[Batch, Verdicts]> {
  const pending: Promise<[Batch, Verdicts]>[] = [];
  let helpers: ModelThreads | undefined;
  let bytes = 0;
  try {
    for await (const batch of batches) {
      const { texts } = batch;
      if (threads > 1 && bytes > MIN_BYTES_FOR_THREADS)
        helpers ??= model.own(new ModelThreads(model, threads - 1));
      bytes += texts.bytes.length;
      const verdicts =
        helpers?.run<Verdicts>("api/evaluate-thread.js", "run", { texts, settings }) ??
        verdictsOn(model.classifier, texts, settings);
      const task = Promise.all([batch, verdicts]);
      // It is awaited in its turn, which may never come if an earlier one fails.
      task.catch(() => {});
      pending.push(task);
      if (pending.length > TASKS_PER_THREAD * (helpers?.count ?? 0)) yield* pending.splice(0, 1);
    }
    yield* pending;
  } finally {
    helpers?.close();
  }
}

async function yardstickFor(
  model: LoadedModel,
  { taxonomy: given, scheme, onNotice }: EvaluateOptions,
): Promise<Yardstick> {
  if (given === undefined) {
    if (scheme !== undefined) throw new AdtopicError("INVALID_OPTION", "a scheme needs its taxonomy");
    return { taxonomy: model.taxonomy, name: "the model" };
  }
  const isRead = typeof given === "object" && "categories" in given;
  const name = isRead ? "the taxonomy" : sourceName(given);
  const { taxonomy } = new TaxonomyBuilder(isRead ? given : await readTaxonomy(given, { onNotice })).finish();
  model.checkOpen();
  return { taxonomy, name, nodeOfAnswer: nodesByCode(model.taxonomy, taxonomy, name, scheme) };
}
