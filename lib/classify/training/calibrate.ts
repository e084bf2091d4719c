import { type ExpansionSettings, NO_EXPANSION } from "../../associations/expansion.js";
import type { Hits } from "../../engine/engine.js";
import { HierarchicalScore, sharedDepth, type Truth, truthOfNodes } from "../../taxonomy/metrics.js";
import { ROOT } from "../../taxonomy/taxonomy.js";
import { Classifier } from "../classifier.js";
import { type Calibration, CONTENDERS, logOdds } from "../decoder.js";
import type { Fit, Split, TrainingContext } from "../method.js";
import { type Choice, fitLogit } from "./conditional-logit.js";
import { type Corpus, labelsOf } from "./corpus.js";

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

interface Case {
  readonly classifier: Classifier;
  readonly hits: Hits;
  readonly ad: number;
  readonly truth: Truth;
}

/** Fits a calibration to held-out documents under some expansion settings, and says how well they then do. */
export function calibrate(
  trials: readonly Trial[],
  expansion: ExpansionSettings,
  prior: Calibration,
): Outcome {
  const cases = trials.flatMap(({ classifier, heldOut }) => {
    const hits = classifier.contenders(heldOut.texts, expansion);
    return Array.from(hits.found, (_, ad) => ({
      classifier,
      hits,
      ad,
      truth: truthOfNodes(classifier.taxonomy, labelsOf(heldOut.labels, ad)),
    }));
  });
  const sharp = { ...prior, sharpness: fitSharpness(cases, prior.sharpness) };
  const threshold = prior.threshold && Math.max(0.2, decode(cases, sharp).hF / 2);
  const { hF, merits, verdicts } = decode(cases, { ...sharp, threshold });
  const confidence = fitLogit(verdicts, prior.confidence, [10, 30, 1]);
  return { calibration: { ...sharp, threshold, confidence }, hF, merits };
}

function fitSharpness(cases: readonly Case[], prior: number): number {
  const choices = cases.flatMap(({ classifier, hits, ad, truth }): Choice[] => {
    const [from, to] = [ad * CONTENDERS, ad * CONTENDERS + hits.found[ad]];
    const right = hits.columns
      .subarray(from, to)
      .findIndex((column) => truth.nodes.includes(classifier.scorer.nodes[column]));
    return right < 0
      ? []
      : [{ options: Array.from(hits.scores.subarray(from, to), (score) => [score * prior]), right }];
  });
  return prior * Math.max(0.1, fitLogit(choices, [1], [20])[0]);
}

function decode(
  cases: readonly Case[],
  calibration: Calibration,
): Omit<Outcome, "calibration"> & { verdicts: Choice[] } {
  const { taxonomy } = cases[0].classifier;
  const score = new HierarchicalScore(taxonomy);
  const verdicts: Choice[] = [];
  const merits = cases.map(({ classifier: { decoder }, hits, ad, truth }) => {
    if (hits.found[ad] === 0) {
      score.add(ROOT, truth);
      return 0;
    }
    decoder.calibration = calibration;
    decoder.weigh(hits, ad * CONTENDERS, hits.found[ad]);
    const answer = decoder.answer();
    score.add(answer, truth);
    const [shared, depth] = [sharedDepth(taxonomy, answer, truth), taxonomy.depth(answer)];
    verdicts.push({
      options: [
        [0, 0, 0],
        [logOdds(decoder.mass(answer)), decoder.strength, 1],
      ],
      right: +(shared === depth),
    });
    return 2 * shared - depth;
  });
  return { hF: score.hF, merits, verdicts };
}
