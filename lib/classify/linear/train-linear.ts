// Trains the default method, `auto`: stacked linear base models, merged into one linear model.
import { sumOf } from "../../arrays.js";
import { documentVectors } from "../../text/tf-idf.js";
import type { Calibration } from "../decoder.js";
import type { FittedModel } from "../method.js";
import { calibrateFits } from "../training/calibrate.js";
import type { Corpus } from "../training/corpus.js";
import { heldOutCount, type Split } from "../training/splits.js";
import type { Trainer, TrainingContext, Tuned } from "../training/trainer.js";
import {
  type BaseModels,
  type Hyperparameters,
  refitClassMeans,
  trainBaseModels,
} from "./base-models/base-models.js";
import { type Examples, prepareExamples } from "./examples.js";
import { chooseFieldWeights } from "./features/field-weights.js";
import { findCandidates, mergeBaseModels } from "./merge-base-models.js";
import type { LinearWeights, SearchLimits } from "./scorer.js";
import { chooseSearchLimits, withSearchLimits } from "./search-limits.js";
import { fitStacking, metaFeatures, STACKING_PRIOR, type StackingWeights } from "./stacking.js";
import { fitNames, NAMES_CALIBRATION } from "./zero-shot.js";

type Preset = Omit<Hyperparameters, "fieldWeights">;

/** Refitted by bench/fit/hyperparameters.ts. */
export const PRESETS: Record<"noisy" | "clean" | "middle", Preset> = {
  /** For web text: supervised term weights and strong regularisation. */
  noisy: { idfPower: 0.3, supervisedPower: 1, cost: 0.6 },
  /** For terse, edited text. */
  clean: { idfPower: 0.5, supervisedPower: 0, cost: 2 },
  /** A compromise, used when the corpus is too large to train twice or too small to compare the other two. */
  middle: { idfPower: 0.55, supervisedPower: 0.3, cost: 1 },
};
/** Two presets are compared if training twice is quick, and enough documents are held out to tell them apart. */
const MAX_BYTES_TO_COMPARE = 5_000_000;
const MIN_HELD_OUT_TO_COMPARE = 500;

/** What `calibrate` starts from and shrinks towards. Refitted by bench/fit/calibration.ts. */
export const CALIBRATION_PRIOR: Calibration = {
  inverseTemperature: 1,
  threshold: 0.35,
  confidence: [0.8, 0, -0.3],
};

export const linearTrainer: Trainer = { tune, usesWordVectors: true, isZeroShot: true };

/** Chooses on held-out documents, in this order: field weights, a preset with its stacking weights, search limits. */
async function tune(splits: readonly Split[], context: TrainingContext): Promise<Tuned> {
  if (splits.length === 0)
    return { fits: [], refit: (corpus) => fitNames(corpus, context), calibration: NAMES_CALIBRATION };

  const examples = splits.map(({ training }) => prepareExamples(training, context));
  const fieldWeights = await chooseFieldWeights(examples, splits, context);
  const compared = splitsToCompareOn(splits);
  const results: StackedModels[] = [];
  for (const preset of compared.length > 0 ? [PRESETS.noisy, PRESETS.clean] : [])
    results.push(await trainStacked({ fieldWeights, ...preset }, examples, compared, context));
  const [winner] = results.sort((left, right) => right.hF - left.hF);
  const hyperparameters = winner?.hyperparameters ?? { fieldWeights, ...PRESETS.middle };
  const best =
    compared.length === splits.length
      ? winner
      : await trainStacked(hyperparameters, examples, splits, context);

  const searchLimits = chooseSearchLimits(best.fits, splits, best.calibration, context);
  return {
    fits: best.fits.map((fit) => withSearchLimits(fit, searchLimits)),
    refit: refitter(best, searchLimits, splits[0], context),
    calibration: CALIBRATION_PRIOR,
  };
}

/** The first splits, as many as are quick to train twice, or none if those hold out too few documents. */
export function splitsToCompareOn(splits: readonly Split[]): Split[] {
  const bytesOf = ({ training }: Split): number => training.texts.bytes.length;
  const quick = splits.filter((_, at) => sumOf(splits.slice(0, at + 1), bytesOf) <= MAX_BYTES_TO_COMPARE);
  return heldOutCount(quick) >= MIN_HELD_OUT_TO_COMPARE ? quick : [];
}

/** One point of the hyperparameter search, and its held-out hF. The lists have an item for each split. */
export interface StackedModels {
  readonly hyperparameters: Hyperparameters;
  readonly baseModels: BaseModels[];
  readonly stacking: StackingWeights;
  readonly fits: FittedModel<LinearWeights>[];
  readonly calibration: Calibration;
  readonly hF: number;
}

/** Trains the base models on each split, and fits one set of stacking weights to all the held-out documents. */
export async function trainStacked(
  hyperparameters: Hyperparameters,
  examples: readonly Examples[],
  splits: readonly Split[],
  context: TrainingContext,
): Promise<StackedModels> {
  const trained = [];
  for (const [i, { heldOut }] of splits.entries()) {
    const models = await trainBaseModels(examples[i], hyperparameters, context);
    const documents = documentVectors(models.vocabulary, heldOut.texts, models.fieldWeights);
    const candidates = await findCandidates(models, STACKING_PRIOR, documents, context);
    context.onProgress("stacking");
    const samples = metaFeatures(models, context.taxonomy, documents, heldOut.labels, candidates);
    trained.push({ models, documents, samples });
  }

  const stacking = fitStacking(trained.flatMap(({ samples }) => samples));
  const fits: FittedModel<LinearWeights>[] = [];
  for (const { models, documents } of trained)
    fits.push(await mergeBaseModels(models, stacking, context, documents));
  const { calibration, hF } = calibrateFits(fits, splits, CALIBRATION_PRIOR, context);
  return {
    hyperparameters,
    baseModels: trained.map(({ models }) => models),
    stacking,
    fits,
    calibration,
    hF,
  };
}

function refitter(
  { hyperparameters, stacking, baseModels }: StackedModels,
  searchLimits: SearchLimits,
  { isWhole, isNearlyWhole }: Split,
  context: TrainingContext,
): Tuned["refit"] {
  // The closure captures the split's models only if it reuses them, so that they can be freed before a full refit.
  const kept = isWhole || isNearlyWhole ? baseModels[0] : undefined;
  const modelsOf = (corpus: Corpus): BaseModels | Promise<BaseModels> => {
    if (!kept) return trainBaseModels(prepareExamples(corpus, context), hyperparameters, context);
    return isWhole ? kept : refitClassMeans(kept, corpus, context);
  };
  return async (corpus) =>
    withSearchLimits(await mergeBaseModels(await modelsOf(corpus), stacking, context), searchLimits);
}
