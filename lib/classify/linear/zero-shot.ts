// Zero-shot training of the default method. With no labelled documents to hold out, constants stand in for tuning.
import { NO_EXPANSION } from "../../associations/expansion.js";
import type { SparseMatrix } from "../../sparse/csr.js";
import { concatTexts } from "../../text/text-batch.js";
import type { Calibration } from "../decoder.js";
import type { ClassifierData, FittedModel } from "../method.js";
import type { Corpus } from "../training/corpus.js";
import type { TrainingContext } from "../training/trainer.js";
import { type BaseModels, trainBaseModels } from "./base-models/base-models.js";
import { prepareExamples } from "./examples.js";
import { fitFeatures } from "./features/features.js";
import { DEFAULT_FIELD_WEIGHTS } from "./features/field-weights.js";
import { mergeUnpacked, packModel, type UnpackedModel } from "./merge-base-models.js";
import { mixtureOf } from "./mixture.js";
import type { LinearWeights } from "./scorer.js";
import { NO_LIMITS, withSearchLimits } from "./search-limits.js";
import type { StackingWeights } from "./stacking.js";

/** How one model of the mixture turns its base models' scores into logits. */
export interface Component {
  readonly stacking: StackingWeights;
  /** Logit biases: `all` for every class, and `inner`, a further penalty on non-leaves, as most labels are leaves. */
  readonly biases: { readonly all: number; readonly inner: number };
}

/** Refitted by bench/fit/zero-shot.ts, as are the constants below. */
export const NAMES: Component = {
  stacking: {
    svm: 4.7,
    smallGroupSvm: 0.95,
    largeGroupSvm: 1.35,
    centroid: 4,
    naiveBayes: 0,
    subtreeEmbedding: 3.8,
    parentEmbedding: 2.5,
    logPrior: 0,
    svmBias: -2.7,
    svmEmbedding: -4,
  },
  biases: { all: 0, inner: -2.3 },
};
export const PSEUDO_LABELS: Component = {
  stacking: {
    svm: 1.6,
    smallGroupSvm: 0.65,
    largeGroupSvm: 0.75,
    centroid: 8.3,
    naiveBayes: 0,
    subtreeEmbedding: 1.6,
    parentEmbedding: 2.9,
    logPrior: -0.2,
    svmBias: -3.3,
    svmEmbedding: -0.6,
  },
  // `all` is the log-odds of the mixing weight. Higher suits ads, and lower suits other kinds of text.
  biases: { all: -4, inner: -2.3 },
};

export const NAMES_CALIBRATION: Calibration = {
  inverseTemperature: 1,
  threshold: 0.47,
  confidence: [0.48, 0.09, -0.65],
};
export const MIXTURE_CALIBRATION: Calibration = {
  inverseTemperature: 1,
  threshold: 0.47,
  confidence: [0.47, 0.1, -0.84],
};

/** Names cannot show which words are common, so the idf also counts background documents of everyday text. */
export const ZERO_SHOT_HYPERPARAMETERS = {
  idfPower: 1,
  supervisedPower: 0,
  cost: 1,
  backgroundDocuments: 10_000,
};

/** Trains on the categories' names, and on any documents, which are too few to hold some out. */
export async function fitNames(
  corpus: Corpus,
  context: TrainingContext,
): Promise<FittedModel<LinearWeights>> {
  return mergeComponents(await trainComponents([corpus], context), context);
}

/**
 * A mixture of two models, both trained on the names: one also on `labelled`, and one on `pseudoLabelled`, the
 * starter's pseudo-labelled lines plus `labelled`. In a single model the pseudo-labels would outnumber the names,
 * and text unlike them would fare worse than by names alone.
 */
export async function fitNamesAndPseudoLabels(
  labelled: Corpus,
  pseudoLabelled: Corpus,
  context: TrainingContext,
): Promise<ClassifierData> {
  const fit = await mergeComponents(await trainComponents([labelled, pseudoLabelled], context), context);
  return { ...fit, expansion: NO_EXPANSION, calibration: MIXTURE_CALIBRATION };
}

/** Base models of each corpus, over one vocabulary. */
export async function trainComponents(
  [first, ...others]: readonly Corpus[],
  context: TrainingContext,
): Promise<BaseModels[]> {
  const { backgroundDocuments, ...preset } = ZERO_SHOT_HYPERPARAMETERS;
  const hyperparameters = { fieldWeights: DEFAULT_FIELD_WEIGHTS, ...preset };
  const shared = prepareExamples(first, context, (texts) =>
    fitFeatures(concatTexts([...others.map((other) => other.texts), texts]), context, backgroundDocuments),
  );
  const models = [await trainBaseModels(shared, hyperparameters, context)];
  for (const corpus of others) {
    const examples = prepareExamples(corpus, context, () => shared.features);
    models.push(await trainBaseModels(examples, hyperparameters, context));
  }
  return models;
}

/** Merges the names' base models, and the pseudo-labels' if there are any. `only` is as in `mergeBaseModels`. */
export async function mergeComponents(
  components: readonly BaseModels[],
  context: TrainingContext,
  only?: SparseMatrix,
): Promise<FittedModel<LinearWeights>> {
  const merged: UnpackedModel[] = [];
  for (const [i, models] of components.entries()) {
    const { stacking, biases } = [NAMES, PSEUDO_LABELS][i];
    const model = await mergeUnpacked(models, stacking, context, only);
    model.nodes.forEach((node, column) => {
      model.reranking.biases[column] +=
        biases.all + (context.taxonomy.childCounts[node] > 0 ? biases.inner : 0);
    });
    merged.push(model);
  }
  return withSearchLimits(packModel(merged.reduce(mixtureOf), components[0]), NO_LIMITS);
}
