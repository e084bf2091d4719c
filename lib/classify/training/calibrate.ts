import { type ExpansionSettings, NO_EXPANSION } from "../../associations/expansion.js";
import type { Hits } from "../../engine/engine.js";
import { HierarchicalScore, sharedDepth, type Truth, truthOfNodes } from "../../taxonomy/metrics.js";
import { ROOT } from "../../taxonomy/taxonomy.js";
import { Classifier } from "../classifier.js";
import { type Calibration, Decoder } from "../decoder.js";
import type { Fit } from "../method.js";
import { logOdds, MAX_CANDIDATES } from "../tree-softmax.js";
import { type Choice, fitLogit } from "./conditional-logit.js";
import { type Corpus, labelsOf } from "./corpus.js";
import type { Split, TrainingContext } from "./trainer.js";

/** A classifier and documents that it has not seen. */
export interface Trial {
  readonly classifier: Classifier;
  readonly heldOut: Corpus;
}

/** Opens each split's fit for as long as `use` runs. */
export function withTrials<T>(
  fits: readonly Fit[],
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
  /** How many levels each held-out document's answer has right, less those it has wrong. */
  readonly merits: readonly number[];
}

/** A trial's raw scores, and its documents' true categories. */
interface Scored {
  readonly classifier: Classifier;
  readonly hits: Hits;
  readonly truths: readonly Truth[];
}

/** Fits a calibration to held-out documents under some expansion settings, and says how well they then do. */
export function calibrate(
  trials: readonly Trial[],
  expansion: ExpansionSettings,
  prior: Calibration,
): Outcome {
  const cases = trials.map(({ classifier, heldOut }) => {
    const hits = classifier.decisionFunction(heldOut.texts, classifier.settings(expansion));
    const truths = Array.from(hits.found, (_, ad) =>
      truthOfNodes(classifier.taxonomy, labelsOf(heldOut.labels, ad)),
    );
    return { classifier, hits, truths };
  });
  const sharp = { ...prior, inverseTemperature: fitTemperature(cases, prior.inverseTemperature) };
  const threshold = prior.threshold && Math.max(0.2, decode(cases, sharp).hF / 2);
  const { hF, merits, verdicts } = decode(cases, { ...sharp, threshold });
  const confidence = fitLogit(verdicts, prior.confidence, [10, 30, 1]);
  return { calibration: { ...sharp, threshold, confidence }, hF, merits };
}

function fitTemperature(cases: readonly Scored[], prior: number): number {
  const choices = cases.flatMap(({ classifier, hits, truths }) =>
    truths.flatMap((truth, ad): Choice[] => {
      const [from, to] = [ad * MAX_CANDIDATES, ad * MAX_CANDIDATES + hits.found[ad]];
      const right = hits.columns
        .subarray(from, to)
        .findIndex((column) => truth.nodes.includes(classifier.scorer.nodes[column]));
      return right < 0
        ? []
        : [{ options: Array.from(hits.scores.subarray(from, to), (score) => [score * prior]), right }];
    }),
  );
  return prior * Math.max(0.1, fitLogit(choices, [1], [20])[0]);
}

function decode(
  cases: readonly Scored[],
  calibration: Calibration,
): Omit<Outcome, "calibration"> & { verdicts: Choice[] } {
  const { taxonomy } = cases[0].classifier;
  const score = new HierarchicalScore(taxonomy);
  const verdicts: Choice[] = [];
  const merits = cases.flatMap(({ classifier, hits, truths }) =>
    new Decoder(taxonomy, classifier.scorer.nodes, calibration).predictProba(hits).map((posterior, ad) => {
      const truth = truths[ad];
      const answer = posterior?.node ?? ROOT;
      score.add(answer, truth);
      if (!posterior) return 0;
      const [shared, depth] = [sharedDepth(taxonomy, answer, truth), taxonomy.depth(answer)];
      verdicts.push({
        options: [
          [0, 0, 0],
          [logOdds(posterior.probability), posterior.topLogit, 1],
        ],
        right: +(shared === depth),
      });
      return 2 * shared - depth;
    }),
  );
  return { hF: score.hF, merits, verdicts };
}
