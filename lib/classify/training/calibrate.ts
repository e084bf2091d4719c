import { type ExpansionSettings, NO_EXPANSION } from "../../associations/expansion.js";
import type { Hits } from "../../engine/engine.js";
import { HierarchicalScore, sharedDepth, type Truth, truthOfNodes } from "../../taxonomy/metrics.js";
import { ROOT } from "../../taxonomy/taxonomy.js";
import { Classifier } from "../classifier.js";
import { type Calibration, Decoder } from "../decoder.js";
import type { FittedModel } from "../method.js";
import { logOdds, MAX_CANDIDATES } from "../tree-softmax.js";
import { binarySample, type ChoiceSet, fitLogit } from "./conditional-logit.js";
import { type Corpus, labelsOf } from "./corpus.js";
import type { Split } from "./splits.js";
import type { TrainingContext } from "./trainer.js";

/** A classifier and documents that it has not seen. */
export interface Trial {
  readonly classifier: Classifier;
  readonly heldOut: Corpus;
}

/** Opens a classifier on each split's model, calls `use` with them, and closes them. */
export function withTrials<T>(
  fits: readonly FittedModel[],
  splits: readonly Split[],
  calibration: Calibration,
  { taxonomy, engine }: TrainingContext,
  use: (trials: Trial[]) => T,
): T {
  const trials = fits.map((fit, i) => ({
    classifier: new Classifier({ ...fit, expansion: NO_EXPANSION, calibration }, taxonomy, engine),
    heldOut: splits[i].heldOut,
  }));
  try {
    return use(trials);
  } finally {
    for (const { classifier } of trials) classifier.close();
  }
}

export interface Outcome {
  readonly calibration: Calibration;
  readonly hF: number;
  /** For each held-out document, the levels that its prediction has right minus those that it has wrong. */
  readonly gains: readonly number[];
}

/** A trial's raw scores, and its documents' true categories. */
interface Scored {
  readonly classifier: Classifier;
  readonly hits: Hits;
  readonly truths: readonly Truth[];
}

/** L2 penalties towards the prior: of the inverse temperature, and of the three weights of Platt scaling. */
const TEMPERATURE_PENALTY = 20;
export const PLATT_PENALTIES = [10, 30, 1];

/** Fits temperature scaling, the decoder's threshold and Platt scaling to held-out documents, and gives their hF. */
export function calibrate(
  trials: readonly Trial[],
  expansion: ExpansionSettings,
  prior: Calibration,
): Outcome {
  const scored = trials.map(({ classifier, heldOut }) => {
    const hits = classifier.decisionFunction(heldOut.texts, classifier.settings(expansion));
    const truths = Array.from(hits.found, (_, ad) =>
      truthOfNodes(classifier.taxonomy, labelsOf(heldOut.labels, ad)),
    );
    return { classifier, hits, truths };
  });
  const scaled = { ...prior, inverseTemperature: fitTemperature(scored, prior.inverseTemperature) };
  // The threshold that maximises an F-measure is half of that F-measure. A prior of 0 turns thresholding off.
  const threshold = prior.threshold && Math.max(0.2, decode(scored, scaled).hF / 2);
  const { hF, gains, plattSamples } = decode(scored, { ...scaled, threshold });
  const confidence = fitLogit(plattSamples, prior.confidence, PLATT_PENALTIES);
  return { calibration: { ...scaled, threshold, confidence }, hF, gains };
}

/** Runs `calibrate` on the splits' models and their held-out documents. */
export function calibrateFits(
  fits: readonly FittedModel[],
  splits: readonly Split[],
  prior: Calibration,
  context: TrainingContext,
  expansion = NO_EXPANSION,
): Outcome {
  return withTrials(fits, splits, prior, context, (trials) => calibrate(trials, expansion, prior));
}

/** Maximum likelihood of the true class among the hits, fitted as a factor on the prior. */
function fitTemperature(scored: readonly Scored[], prior: number): number {
  const samples = scored.flatMap(({ classifier, hits, truths }) =>
    truths.flatMap((truth, ad): ChoiceSet[] => {
      const [from, to] = [ad * MAX_CANDIDATES, ad * MAX_CANDIDATES + hits.found[ad]];
      const right = hits.columns
        .subarray(from, to)
        .findIndex((column) => truth.nodes.includes(classifier.scorer.nodes[column]));
      return right < 0
        ? []
        : [{ options: Array.from(hits.scores.subarray(from, to), (score) => [score * prior]), right }];
    }),
  );
  return prior * Math.max(0.1, fitLogit(samples, [1], [TEMPERATURE_PENALTY])[0]);
}

/** Scores the held-out predictions, and gives Platt scaling's samples: positive if the node is on the true path. */
function decode(
  scored: readonly Scored[],
  calibration: Calibration,
): Omit<Outcome, "calibration"> & { plattSamples: ChoiceSet[] } {
  const { taxonomy } = scored[0].classifier;
  const score = new HierarchicalScore(taxonomy);
  const plattSamples: ChoiceSet[] = [];
  const gains = scored.flatMap(({ classifier, hits, truths }) =>
    new Decoder(taxonomy, classifier.scorer.nodes, calibration).predictProba(hits).map((posterior, ad) => {
      const truth = truths[ad];
      const prediction = posterior?.node ?? ROOT;
      score.add(prediction, truth);
      if (!posterior) return 0;
      const [shared, depth] = [sharedDepth(taxonomy, prediction, truth), taxonomy.depth(prediction)];
      plattSamples.push(
        binarySample([logOdds(posterior.probability), posterior.topLogit, 1], shared === depth),
      );
      return 2 * shared - depth;
    }),
  );
  return { hF: score.hF, gains, plattSamples };
}
