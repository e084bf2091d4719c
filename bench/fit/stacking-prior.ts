// Refits STACKING_PRIOR: one conditional logit for all the data sets, each with the same number of samples.

import { NO_EXPANSION } from "../../dist/associations/expansion.js";
import type { BaseModels } from "../../dist/classify/linear/base-models/base-models.js";
import { prepareExamples } from "../../dist/classify/linear/examples.js";
import { chooseFieldWeights } from "../../dist/classify/linear/features/field-weights.js";
import { findCandidates, mergeBaseModels } from "../../dist/classify/linear/merge-base-models.js";
import {
  fitStacking,
  metaFeatures,
  STACKING_PRIOR,
  type StackingWeights,
} from "../../dist/classify/linear/stacking.js";
import {
  CALIBRATION_PRIOR,
  PRESETS,
  splitsToCompareOn,
  trainStacked,
} from "../../dist/classify/linear/train-linear.js";
import { calibrate, type Outcome, withTrials } from "../../dist/classify/training/calibrate.js";
import type { ChoiceSet } from "../../dist/classify/training/conditional-logit.js";
import type { Corpus } from "../../dist/classify/training/corpus.js";
import type { SparseMatrix } from "../../dist/sparse/csr.js";
import { documentVectors } from "../../dist/text/tf-idf.js";
import { CORPORA } from "../support/paths.ts";
import { type Dataset, folds, inTurn, loadDataset } from "./data.ts";
import { constantsOf, report, scoresOf } from "./optimise.ts";

interface Half {
  readonly heldOut: Corpus;
  readonly documents: SparseMatrix;
  readonly samples: ChoiceSet[];
}

/** A data set's base models, with its held-out documents in two halves. */
export interface Trained extends Dataset {
  readonly models: BaseModels;
  readonly halves: Half[];
}

let trained: Promise<Trained[]> | undefined;

/** Trains once for all the scripts of a run, choosing field weights and preset as `build --validation` does. */
export function trainAll(): Promise<Trained[]> {
  trained ??= inTurn(CORPORA, async (name) => {
    const dataset = await loadDataset(name);
    const { context } = dataset;
    const examples = prepareExamples(dataset.training, context);
    const fieldWeights = await chooseFieldWeights([examples], [dataset], context);
    const presets =
      splitsToCompareOn([dataset]).length > 0 ? [PRESETS.noisy, PRESETS.clean] : [PRESETS.middle];
    const results = await inTurn(presets, (preset) =>
      trainStacked({ fieldWeights, ...preset }, [examples], [dataset], context),
    );
    const [models] = results.sort((left, right) => right.hF - left.hF)[0].baseModels;
    const halves = await inTurn(folds(dataset.heldOut, 2), async (heldOut) => {
      const documents = documentVectors(models.vocabulary, heldOut.texts, fieldWeights);
      const candidates = await findCandidates(models, STACKING_PRIOR, documents, context);
      return {
        heldOut,
        documents,
        samples: metaFeatures(models, context.taxonomy, documents, heldOut.labels, candidates),
      };
    });
    return { ...dataset, models, halves };
  });
  return trained;
}

/** How the merged and pruned model does on the held-out documents, with given weights for each half of them. */
export async function outcomeWith(
  { models, halves, training, context }: Trained,
  weights: readonly StackingWeights[],
): Promise<Outcome> {
  const fits = await inTurn([0, 1], (half) =>
    mergeBaseModels(models, weights[half], context, halves[half].documents),
  );
  const splits = halves.map(({ heldOut }) => ({ training, heldOut }));
  return withTrials(fits, splits, CALIBRATION_PRIOR, context, (trials) =>
    calibrate(trials, NO_EXPANSION, CALIBRATION_PRIOR),
  );
}

const SAMPLES = 340;

export async function refitStackingPrior(): Promise<void> {
  const all = await trainAll();
  const pooled = (sets: readonly Trained[]): StackingWeights =>
    fitStacking(sets.flatMap(({ halves }) => halves.flatMap(({ samples }) => samples.slice(0, SAMPLES))));
  const hFWith = async (set: Trained, weights: StackingWeights): Promise<number> =>
    (await outcomeWith(set, [weights, weights])).hF;
  report(
    "The stacking prior, used alone. Each refitted hF is with weights fitted on the other four data sets",
    constantsOf({ STACKING_PRIOR }),
    Object.values(pooled(all)),
    await scoresOf("hF", all, (set) => hFWith(set, STACKING_PRIOR)),
    await scoresOf("hF", all, (set) => hFWith(set, pooled(all.filter((other) => other !== set)))),
  );
}
