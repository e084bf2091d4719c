import type { ClassifyOptions } from "../classify/options.js";
import type { ThoroughOptions } from "../encoder/options.js";
import { AdtopicError } from "../errors.js";
import { nodesByCode } from "../evaluate/codes.js";
import type { Evaluation } from "../evaluate/evaluation.js";
import { LabelReader } from "../evaluate/labels.js";
import { Tally } from "../evaluate/tally.js";
import { type Source, sourceName } from "../io/bytes/source.js";
import type { DocumentOptions } from "../io/read/documents.js";
import { type Documents, type LabelledBatch, labelledBatches } from "../io/read/labelled-batches.js";
import { readTaxonomy } from "../io/read/taxonomy.js";
import type { LoadedModel } from "../model/loaded-model.js";
import type { TaxonomySource } from "../taxonomy/category.js";
import { hasCategory } from "../taxonomy/metrics.js";
import type { Taxonomy } from "../taxonomy/taxonomy.js";
import { TaxonomyBuilder } from "../taxonomy/taxonomy-builder.js";
import type { Tasks } from "./tasks.js";
import { encoderFor } from "./thorough.js";
import { resolveThreads, runOnBatches } from "./threads.js";

export interface EvaluateOptions extends Omit<ClassifyOptions, "explain">, DocumentOptions, ThoroughOptions {
  /** The taxonomy of the labels, if it is not the model's. Each prediction then stands for its code in that one. */
  readonly taxonomy?: Source | TaxonomySource;
  /** The model's code scheme with that taxonomy's ids. Default: the one recognised in it, or the model's only one. */
  readonly scheme?: string;
  /** How many threads, the calling one included. Default: one for each core. Workers start after 2 MiB of text. */
  readonly threads?: number;
  /** Told how many documents are done. */
  readonly onProgress?: (documents: number) => void;
}

/** The taxonomy that predictions are scored in. */
interface ReferenceTaxonomy {
  readonly taxonomy: Taxonomy;
  readonly name: string;
  readonly referenceNodes?: Int32Array;
}

export async function evaluate(
  tasks: Tasks,
  documents: Documents,
  options: EvaluateOptions,
): Promise<Evaluation> {
  const { model } = tasks;
  const settings = model.classifier.settings(options);
  const threads = resolveThreads(options.threads);
  if (settings.alpha > 0 && !model.contents.classifier.associations)
    options.onNotice?.("alpha does nothing, as the model was built without a query log");
  const { taxonomy, name, referenceNodes } = await referenceTaxonomy(model, options);
  const reader = new LabelReader(taxonomy, name);
  const tally = new Tally(taxonomy, { ...settings, thorough: options.thorough }, referenceNodes);
  const encoder = await encoderFor(model, options);
  let done = 0;
  const batches = labelledBatches(documents, options, (label) => hasCategory(taxonomy, label));
  const workOf = ({ texts }: LabelledBatch) => ({ texts, settings });
  const results = runOnBatches(tasks, "predictAtThresholds", batches, workOf, encoder ?? threads);
  for await (const [{ labels, placeOf }, predictions] of results) {
    const truths = labels.map((own, document) => reader.read(own, () => placeOf(document)));
    tally.add(predictions, truths);
    done += labels.length;
    options.onProgress?.(done);
  }
  reader.finish(options.onNotice);
  return tally.finish();
}

async function referenceTaxonomy(
  model: LoadedModel,
  { taxonomy: given, scheme, onNotice }: EvaluateOptions,
): Promise<ReferenceTaxonomy> {
  if (given === undefined) {
    if (scheme !== undefined) throw new AdtopicError("INVALID_OPTION", "a scheme needs its taxonomy");
    return { taxonomy: model.taxonomy, name: "the model" };
  }
  const isRead = typeof given === "object" && "categories" in given;
  const name = isRead ? "the taxonomy" : sourceName(given);
  const { taxonomy } = new TaxonomyBuilder(isRead ? given : await readTaxonomy(given, { onNotice })).finish();
  model.checkOpen();
  return { taxonomy, name, referenceNodes: nodesByCode(model.taxonomy, taxonomy, name, scheme) };
}
