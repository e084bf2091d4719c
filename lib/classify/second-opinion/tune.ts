// Chooses a `Combination` on held-out documents.
import { sumOf } from "../../arrays.js";
import type { Hits } from "../../engine/engine.js";
import { sharedDepth, type Truth } from "../../taxonomy/metrics.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import { PLATT_PENALTIES } from "../training/calibrate.js";
import { binarySample, type ChoiceSet, fitLogit } from "../training/conditional-logit.js";
import { zScore } from "../training/model-selection.js";
import { logOdds, TreeSoftmax } from "../tree-softmax.js";
import { type Candidates, candidateNodes, doubtfulAds, logitsOf } from "./candidates.js";
import { type Combination, rerank } from "./second-opinion.js";

/** Documents that neither the fast model nor the head has seen. */
export interface Validation {
  readonly taxonomy: Taxonomy;
  readonly candidates: Candidates;
  /** The decoder's, as in `Calibration`. */
  readonly decoderThreshold: number;
  /** `headScores` of each document that is doubtful at the highest of `THRESHOLDS`. */
  readonly scores: ReadonlyMap<number, readonly number[]>;
  readonly truths: readonly Truth[];
  /** If the truths are in another taxonomy, that one, and each node's counterpart in it. */
  readonly reference?: { readonly taxonomy: Taxonomy; readonly nodes: ArrayLike<number> };
}

/** None passes the probability that corrections give a labelled ad, so such an ad keeps its label. */
export const THRESHOLDS = [0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
/** Shares of the encoder's fitted weight. Less than the likeliest often gives a better hF. */
const SHRINKAGES = [0.7, 1];
/** The paired test that another threshold or shrinkage must pass, as the best of many is mostly noise. */
const MIN_Z_SCORE_TO_DEPART = 1.5;
/** The paired test that the second opinion must pass to be used at all. It is mild, as it helps most models. */
const MIN_Z_SCORE = 0.5;
/** L2 penalties towards the prior's two weights. */
const WEIGHT_PENALTIES = [100, 0.5];
/** A penalty that holds a weight at its prior, which makes its feature an offset. */
const FIXED = 1e9;

interface Outcome {
  readonly hF: number;
  /** What each document adds, to first order, to a score of about `level`. */
  gains(level: number): number[];
  readonly plattSamples: readonly ChoiceSet[];
}

/** Also gives the held-out hF without the second opinion, and with it. */
export function tuneCombination(
  sets: readonly Validation[],
  prior: Combination,
): { combination: Combination; hF: number; fastHF: number } {
  const weighed = { ...prior, ...fitWeights(sets, prior) };
  const fast = outcomeOf(sets, { ...weighed, threshold: 0 });
  const tried = THRESHOLDS.flatMap((threshold) =>
    SHRINKAGES.map((share) => {
      const combination = { ...weighed, threshold, encoderWeight: share * weighed.encoderWeight };
      return { combination, ...outcomeOf(sets, combination) };
    }),
  );
  const usual = { combination: weighed, ...outcomeOf(sets, weighed) };
  const [best] = [
    ...tried.filter(({ gains }) => zScore(gains(fast.hF), usual.gains(fast.hF)) >= MIN_Z_SCORE_TO_DEPART),
    usual,
  ].sort((left, right) => right.hF - left.hF);
  if (zScore(best.gains(fast.hF), fast.gains(fast.hF)) < MIN_Z_SCORE)
    return { combination: { ...weighed, threshold: 0 }, hF: fast.hF, fastHF: fast.hF };
  const confidence = fitLogit(best.plattSamples, [...prior.confidence, 1], [...PLATT_PENALTIES, FIXED]).slice(
    0,
    -1,
  );
  return { combination: { ...best.combination, confidence }, hF: best.hF, fastHF: fast.hF };
}

/** Stacking: maximum likelihood of the true class among the candidates. */
function fitWeights(
  sets: readonly Validation[],
  prior: Combination,
): Pick<Combination, "fastWeight" | "encoderWeight"> {
  const samples = sets.flatMap(({ candidates, scores, truths, reference }) =>
    [...scores].flatMap(([ad, own]): ChoiceSet[] => {
      const nodes = candidateNodes(candidates, ad).map((node) => reference?.nodes[node] ?? node);
      const isRight = (at: number): boolean => truths[ad].nodes.includes(nodes[at]);
      const right = nodes.findIndex((_, at) => isRight(at));
      const options = Array.from(logitsOf(candidates.hits, candidates.top, ad), (logit, at) => [
        logit,
        own[at],
      ]);
      // A second right class is no rival of the first.
      return right < 0 ? [] : [{ options: options.filter((_, at) => at === right || !isRight(at)), right }];
    }),
  );
  const fitted = fitLogit(samples, [prior.fastWeight, prior.encoderWeight], WEIGHT_PENALTIES);
  const [fastWeight, encoderWeight] = fitted.map((weight) => Math.max(0, weight));
  return { fastWeight, encoderWeight };
}

export function outcomeOf(sets: readonly Validation[], combination: Combination): Outcome {
  const plattSamples: ChoiceSet[] = [];
  const counts = sets.flatMap(({ taxonomy, candidates, decoderThreshold, scores, truths, reference }) => {
    const { hits, top, nodes, shifts, isAnswered } = candidates;
    const reranked: Hits = { found: hits.found, columns: hits.columns.slice(), scores: hits.scores.slice() };
    const doubtful = new Set(doubtfulAds(candidates, combination.threshold));
    for (const ad of doubtful) rerank(reranked, candidates, ad, scores.get(ad) ?? [], combination);
    const softmax = new TreeSoftmax(taxonomy, nodes, 1);
    const tree = reference?.taxonomy ?? taxonomy;
    return truths.map((truth, ad) => {
      if (!isAnswered[ad]) return { shared: 0, size: truth.size };
      softmax.load(reranked, ad * top, hits.found[ad]);
      const node = softmax.bestNode(decoderThreshold);
      const prediction = reference?.nodes[node] ?? node;
      const [shared, depth] = [sharedDepth(tree, prediction, truth), tree.depth(prediction)];
      const features = [logOdds(softmax.subtreeProbability(node)), softmax.topLogit, 1, shifts[ad]];
      if (doubtful.has(ad)) plattSamples.push(binarySample(features, shared === depth));
      return { shared, size: depth + truth.size };
    });
  });
  const hF = (2 * sumOf(counts, ({ shared }) => shared)) / (sumOf(counts, ({ size }) => size) || 1);
  return { hF, gains: (level) => counts.map(({ shared, size }) => 2 * shared - level * size), plattSamples };
}
