// Refits the calibrations that are used where there is little or nothing to calibrate on, and the SVM's fork softmax.
import { NO_EXPANSION } from "../../dist/associations/expansion.js";
import { FORK_SOFTMAX } from "../../dist/classify/baselines/svm/beam-search.js";
import {
  BASELINE_PRIORS,
  centroidTrainer,
  knnTrainer,
  svmTrainer,
} from "../../dist/classify/baselines/train-baselines.js";
import { Classifier } from "../../dist/classify/classifier.js";
import type { Calibration } from "../../dist/classify/decoder.js";
import { mergeBaseModels } from "../../dist/classify/linear/merge-base-models.js";
import { STACKING_PRIOR } from "../../dist/classify/linear/stacking.js";
import { CALIBRATION_PRIOR } from "../../dist/classify/linear/train-linear.js";
import type { FittedModel } from "../../dist/classify/method.js";
import { calibrate } from "../../dist/classify/training/calibrate.js";
import { type Corpus, labelsOf } from "../../dist/classify/training/corpus.js";
import type { TrainingContext } from "../../dist/classify/training/trainer.js";
import { HierarchicalScore, sharedDepth, truthOfNodes } from "../../dist/taxonomy/metrics.js";
import { ROOT } from "../../dist/taxonomy/taxonomy.js";
import { folds, inTurn, loadDataset, SMALLER_CORPORA } from "./data.ts";
import { constantsOf, mean, refit, report, type Scores, scoresOf, valuesOf } from "./optimise.ts";
import { trainAll } from "./stacking-prior.ts";

/** A trained model, and two sets of documents that it has not seen. */
export interface Uncalibrated {
  readonly name: string;
  readonly context: TrainingContext;
  readonly fit: FittedModel;
  readonly tuning: Corpus;
  readonly heldOut: Corpus;
}

function open({ fit, context }: Uncalibrated, calibration: Calibration): Classifier {
  return new Classifier({ ...fit, expansion: NO_EXPANSION, calibration }, context.taxonomy, context.engine);
}

/** hF, and the Brier score of the confidence that a prediction is on the true path. */
function measure(
  set: Uncalibrated,
  { texts, labels }: Corpus,
  calibration: Calibration,
): { hF: number; brier: number } {
  const { taxonomy } = set.context;
  const classifier = open(set, calibration);
  const { found, nodes, confidences } = classifier.predict(texts);
  classifier.close();
  const score = new HierarchicalScore(taxonomy);
  const errors = Array.from(found).flatMap((count, ad) => {
    const truth = truthOfNodes(taxonomy, labelsOf(labels, ad));
    score.add(count > 0 ? nodes[ad] : ROOT, truth);
    if (count === 0) return [];
    return (confidences[ad] - +(sharedDepth(taxonomy, nodes[ad], truth) === taxonomy.depth(nodes[ad]))) ** 2;
  });
  return { hF: score.hF, brier: mean(errors) };
}

/** Calibrates on each data set as a build does, and takes the mean of each constant. */
export async function refitCalibration(
  name: string,
  today: Calibration,
  sets: readonly Uncalibrated[],
): Promise<void> {
  const each = sets.map((set) => {
    const classifier = open(set, today);
    const { calibration } = calibrate([{ classifier, heldOut: set.tuning }], NO_EXPANSION, today);
    classifier.close();
    return calibration;
  });
  const refitted: Calibration = {
    inverseTemperature: mean(each.map(({ inverseTemperature }) => inverseTemperature)),
    threshold: mean(each.map(({ threshold }) => threshold)),
    confidence: today.confidence.map((_, i) => mean(each.map(({ confidence }) => confidence[i]))),
  };
  const heldOut = (calibration: Calibration): Scores => {
    const measures = sets.map((set) => measure(set, set.heldOut, calibration));
    return {
      "mean hF": mean(measures.map(({ hF }) => hF)),
      "mean Brier score": mean(measures.map(({ brier }) => brier)),
    };
  };
  report(
    `\`${name}\``,
    constantsOf(today),
    valuesOf(constantsOf(refitted)),
    heldOut(today),
    heldOut(refitted),
  );
}

export async function refitCalibrations(): Promise<void> {
  const linear = await inTurn(
    await trainAll(),
    async ({ name, context, models, halves: [tuning, other] }) => {
      const fit = await mergeBaseModels(models, STACKING_PRIOR, context);
      return { name, context, fit, tuning: tuning.heldOut, heldOut: other.heldOut };
    },
  );
  await refitCalibration("CALIBRATION_PRIOR", CALIBRATION_PRIOR, linear);

  const datasets = await inTurn(SMALLER_CORPORA, loadDataset);
  for (const [method, trainer] of [
    ["centroid", centroidTrainer],
    ["knn", knnTrainer],
    ["svm", svmTrainer],
  ] as const) {
    const sets = await inTurn(datasets, async (dataset) => {
      const [tuning, heldOut] = folds(dataset.heldOut, 2);
      const [fit] = (await trainer.tune([dataset], dataset.context)).fits;
      return { ...dataset, fit, tuning, heldOut };
    });
    const prior = BASELINE_PRIORS[method];
    await refitCalibration(`BASELINE_PRIORS.${method}`, prior, sets);
    if (method !== "svm") continue;
    await refit("The hierarchical SVM's softmax at a fork", constantsOf({ FORK_SOFTMAX }), {
      objective: () => mean(sets.map((set) => measure(set, set.tuning, prior).hF)),
      heldOut: () => scoresOf("hF", sets, (set) => measure(set, set.heldOut, prior).hF),
      rounds: 3,
      minGain: 0.001,
    });
  }
}
