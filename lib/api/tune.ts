import { listOf } from "../arrays.js";
import { requiredText } from "../check-options.js";
import { Classifier } from "../classify/classifier.js";
import { withoutDoubt } from "../classify/product-filter.js";
import { calibrate } from "../classify/training/calibrate.js";
import { labelMatrix } from "../classify/training/corpus.js";
import { LabelReader } from "../evaluate/labels.js";
import { measureOn, type Sweeping, type SweepPoint, sweepSettings } from "../evaluate/sweeps.js";
import { visibleTexts } from "../io/read/ads/markup.js";
import type { DocumentOptions } from "../io/read/documents.js";
import { type Documents, labelledBatches } from "../io/read/labelled-batches.js";
import { checkWritable, writeModel } from "../io/write/model-file.js";
import { LoadedModel, type OpenOptions } from "../model/loaded-model.js";
import { Random } from "../random.js";
import { hasCategory, type Truth } from "../taxonomy/metrics.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import { packTexts, type TextBatch, textAt } from "../text/text-batch.js";

export interface TuneOptions extends OpenOptions, DocumentOptions {
  /** The model's path. Default: the starter model. */
  readonly model?: string;
  /** Where to write the model with the best settings, recalibrated. It may be the model's own path. */
  readonly save?: string;
  /** Turns off every shortcut that could change a ranking. */
  readonly exact?: boolean;
  /** Told each stage, and sometimes the share of it that is done. */
  readonly onProgress?: (stage: string, done?: number) => void;
}

export interface Tuning extends Sweeping {
  /** How many documents were used. */
  readonly count: number;
  /** What the saved model scores. It differs from `best` where the new calibration moves predictions to a parent. */
  readonly saved?: SweepPoint;
}

/** Caps the sample: the sweeps classify each document over 40 times, and three parameters need no more data. */
const MAX_DOCUMENTS = 20_000;

interface Sample {
  readonly texts: TextBatch;
  readonly truths: readonly Truth[];
}

export async function tune(documents: Documents, options: TuneOptions): Promise<Tuning> {
  const { save, onNotice, onProgress } = options;
  if (save !== undefined) checkWritable(requiredText("save", save), listOf<unknown>(documents));
  const model = LoadedModel.open(options.model, options);
  try {
    const sample = await readSample(documents, model, options);
    const { expansion, associations } = model.contents.classifier;
    const measure = measureOn(model.classifier, sample.texts, sample.truths, options.exact === true);
    const current = measure(expansion);
    if (!associations) onNotice?.("there is nothing to sweep, as the model was built without a query log");
    const sweeping = associations
      ? await sweepSettings(measure, current, (done) => onProgress?.("sweeping", done))
      : { current, best: current, sweeps: { minWeight: [], topN: [], alpha: [] } };
    const tuning = { count: sample.truths.length, ...sweeping };
    if (save === undefined) return tuning;
    onProgress?.("calibrating");
    return { ...tuning, saved: await saveTuned(model, sample, sweeping.best, save) };
  } finally {
    model.close();
  }
}

/** The documents, or a uniform sample of them by reservoir sampling. */
async function readSample(
  documents: Documents,
  { taxonomy, analyzer }: LoadedModel,
  options: TuneOptions,
): Promise<Sample> {
  const reader = new LabelReader(taxonomy, "the model");
  const random = new Random(0);
  const kept: string[] = [];
  const truths: Truth[] = [];
  let count = 0;
  for await (const { texts, labels, placeOf } of labelledBatches(documents, options, (label) =>
    hasCategory(taxonomy, label),
  )) {
    labels.forEach((own, document) => {
      const truth = reader.read(own, () => placeOf(document));
      const slot = ++count <= MAX_DOCUMENTS ? count - 1 : random.below(count);
      if (slot >= MAX_DOCUMENTS) return;
      kept[slot] = textAt(texts, document);
      truths[slot] = truth;
    });
    options.onProgress?.(`reading documents: ${count}`);
  }
  reader.finish(options.onNotice);
  if (count > MAX_DOCUMENTS)
    options.onNotice?.(`tuning on a sample of ${MAX_DOCUMENTS} of the ${count} documents`);
  return { texts: visibleTexts(packTexts(kept), analyzer), truths };
}

async function saveTuned(
  model: LoadedModel,
  { texts, truths }: Sample,
  { alpha, minWeight, topN }: SweepPoint,
  path: string,
): Promise<SweepPoint> {
  const { contents, taxonomy, engine } = model;
  const expansion = { alpha, minWeight, topN };
  const nodes = truths.map((truth) => truth.nodes.filter((node) => node !== ROOT));
  const trial = {
    classifier: model.classifier,
    heldOut: { texts, labels: labelMatrix(nodes, taxonomy.size) },
  };
  const { calibration } = calibrate([trial], expansion, contents.classifier.calibration);
  const productFilter = withoutDoubt(contents.classifier.productFilter);
  const classifier = { ...contents.classifier, expansion, calibration, productFilter };

  const measure = measureOn(model.own(new Classifier(classifier, taxonomy, engine)), texts, truths, false);
  const saved = measure(expansion);
  const heldOut = {
    documents: truths.length,
    hF: saved.hF,
    hFWithoutExpansion: measure({ ...expansion, alpha: 0 }).hF,
  };
  await writeModel(path, { ...contents, provenance: { ...contents.provenance, heldOut }, classifier });
  return saved;
}
