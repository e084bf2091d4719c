// Training of the default method where labels are too few to tune it on. Constants stand in for tuning.

import type { SparseMatrix } from "../../sparse/csr.js";
import type { Calibration } from "../decoder.js";
import type { FittedModel } from "../method.js";
import type { Corpus } from "../training/corpus.js";
import type { TrainingContext } from "../training/trainer.js";
import { type BaseModels, trainBaseModels } from "./base-models/base-models.js";
import { prepareExamples } from "./examples.js";
import { type Features, fitFeatures } from "./features/features.js";
import { DEFAULT_FIELD_WEIGHTS } from "./features/field-weights.js";
import { mergeUnpacked, packModel, type UnpackedModel } from "./merge-base-models.js";
import type { LinearWeights } from "./scorer.js";
import { NO_LIMITS, withSearchLimits } from "./search-limits.js";
import type { StackingWeights } from "./stacking.js";

/** How base models of the categories' names become logits. `inner` is a bias on non-leaves, as most labels are leaves. */
export interface NameWeights {
  readonly stacking: StackingWeights;
  readonly inner: number;
}

/** Refitted by bench/fit/zero-shot.ts, as are the constants below. */
export const NAMES: NameWeights = {
  stacking: {
    svm: 3.32,
    smallGroupSvm: 1.05,
    largeGroupSvm: 0.68,
    centroid: 1.08,
    naiveBayes: 0,
    subtreeEmbedding: 9.71,
    parentEmbedding: -0.01,
    logPrior: 0,
    svmBias: -1.78,
    svmEmbedding: 0.02,
  },
  inner: -1.12,
};

export const NAMES_CALIBRATION: Calibration = {
  inverseTemperature: 1.07,
  threshold: 0.26,
  confidence: [0.56, 0.04, -0.82],
};

/** Names cannot show which words are common, so the idf also counts this many documents of everyday text. */
export const BACKGROUND_DOCUMENTS = 10_000;
const HYPERPARAMETERS = { fieldWeights: DEFAULT_FIELD_WEIGHTS, idfPower: 1, supervisedPower: 0, cost: 1 };

/** Trains on the categories' names, and on any documents, which are too few to hold some out. */
export async function fitNames(
  corpus: Corpus,
  context: TrainingContext,
): Promise<FittedModel<LinearWeights>> {
  const models = await trainOnNames(corpus, context);
  return withSearchLimits(packModel(await mergeNames(models, NAMES, context), models), NO_LIMITS);
}

/** The features are fitted to the names and the documents, unless they are given. */
export function trainOnNames(
  corpus: Corpus,
  context: TrainingContext,
  features?: Features,
): Promise<BaseModels> {
  const examples = prepareExamples(
    corpus,
    context,
    (texts) => features ?? fitFeatures(texts, context, { backgroundDocuments: BACKGROUND_DOCUMENTS }),
  );
  return trainBaseModels(examples, HYPERPARAMETERS, context);
}

/** `only` is as in `mergeBaseModels`. */
export async function mergeNames(
  models: BaseModels,
  { stacking, inner }: NameWeights,
  context: TrainingContext,
  only?: SparseMatrix,
): Promise<UnpackedModel> {
  const model = await mergeUnpacked(models, stacking, context, only);
  model.nodes.forEach((node, column) => {
    if (context.taxonomy.childCounts[node] > 0) model.reranking.biases[column] += inner;
  });
  return model;
}
