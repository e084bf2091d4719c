// Refits the presets, field weights, feature scales and smoothing by training again for every value tried. The search sees a
// part of each training split, or half of the tuning ads.
import { BAYES_SMOOTHING } from "../../dist/classify/linear/base-models/centroids-and-bayes.js";
import { SVM_SCALES } from "../../dist/classify/linear/base-models/svm-primal.js";
import { MAX_GROUP_SHARES } from "../../dist/classify/linear/classes-and-groups.js";
import { prepareExamples } from "../../dist/classify/linear/examples.js";
import { FEATURE_SCALES } from "../../dist/classify/linear/features/features.js";
import { DEFAULT_FIELD_WEIGHTS } from "../../dist/classify/linear/features/field-weights.js";
import { PAIR_SMOOTHING } from "../../dist/classify/linear/features/term-weights.js";
import { PRESETS, trainStacked } from "../../dist/classify/linear/train-linear.js";
import type { Corpus } from "../../dist/classify/training/corpus.js";
import { splitCorpus } from "../../dist/classify/training/splits.js";
import { type Dataset, inTurn, loadDataset, sample } from "./data.ts";
import { type Constant, constantsOf, mean, ONE_PASS, refit, scoresOf } from "./optimise.ts";

const MAX_DOCUMENTS = 9000;

type Preset = (typeof PRESETS)["middle"];

/** The held-out hF of the default method, with nothing tuned but the stacking and the calibration. */
export async function hFOf({ training, context }: Dataset, heldOut: Corpus, preset: Preset): Promise<number> {
  const hyperparameters = { fieldWeights: DEFAULT_FIELD_WEIGHTS, ...preset };
  const examples = prepareExamples(training, context);
  return (await trainStacked(hyperparameters, [examples], [{ training, heldOut }], context)).hF;
}

async function loadSmall(name: string): Promise<Dataset & { tuning: Corpus }> {
  const dataset = await loadDataset(name);
  const [{ training, heldOut }] = splitCorpus(dataset.training);
  return { ...dataset, training: sample(training, MAX_DOCUMENTS), tuning: heldOut };
}

export async function refitHyperparameters(): Promise<void> {
  const [naics, odp, mwpd] = await inTurn(["naics-2012", "odp-2level", "mwpd-gs1"], loadSmall);
  const { noisy, clean, middle } = PRESETS;
  const searches: [string, Constant[], (typeof naics)[], Preset][] = [
    ["The preset for noisy text", constantsOf(noisy), [odp, mwpd], noisy],
    ["The preset for clean text", constantsOf(clean), [naics], clean],
    ["The middle preset", constantsOf(middle), [naics, mwpd], middle],
    ["Field weights", constantsOf({ DEFAULT_FIELD_WEIGHTS }), [odp, mwpd], middle],
    ["Feature scales", constantsOf({ FEATURE_SCALES, SVM_SCALES }), [naics, odp], middle],
    [
      "Smoothing and group sizes",
      constantsOf({ BAYES_SMOOTHING, PAIR_SMOOTHING, MAX_GROUP_SHARES }),
      [naics, mwpd],
      middle,
    ],
  ];
  for (const [title, constants, sets, preset] of searches) {
    await refit(title, constants, {
      objective: async () => mean(await inTurn(sets, (set) => hFOf(set, set.tuning, preset))),
      heldOut: () => scoresOf("hF", sets, (set) => hFOf(set, set.heldOut, preset)),
      ...ONE_PASS,
    });
  }
}
