import { NO_EXPANSION } from "../../associations/expansion.js";
import type { ClassifierData } from "../method.js";
import { type Candidates, candidatesOf } from "../second-opinion/candidates.js";
import { calibrateFits, withTrials } from "./calibrate.js";
import type { Corpus } from "./corpus.js";
import { heldOutCount, type Split } from "./splits.js";
import type { Trainer, TrainingContext } from "./trainer.js";

const ALPHAS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6];
/** Expansion is slower and the best of six α can win by chance, so it must beat α = 0 by this z-score and hF. */
const MIN_Z_SCORE = 2;
const MIN_GAIN = 0.004;

/** A split, with what its model makes of the held-out documents. */
export interface RankedSplit extends Split {
  readonly candidates: Candidates;
}

export interface TrainedClassifier {
  /** For a second opinion to be tuned on. */
  readonly rankedSplits?: readonly RankedSplit[];
  readonly data: ClassifierData;
  /** Absent if no documents could be held out. */
  readonly heldOut?: { readonly documents: number; readonly hF: number; readonly hFWithoutExpansion: number };
}

/** Tunes a method on the splits' held-out documents, and then trains it on the whole corpus. */
export async function trainClassifier(
  trainer: Trainer,
  corpus: Corpus,
  splits: readonly Split[],
  context: TrainingContext,
): Promise<TrainedClassifier> {
  const { refit, expansion, calibration, ...measured } = await tune(trainer, splits, context);
  return { data: { ...(await refit(corpus)), expansion, calibration }, ...measured };
}

/** Tunes hyperparameters, then α and calibration. A function of its own, so its models are freed before the refit. */
async function tune(trainer: Trainer, splits: readonly Split[], context: TrainingContext) {
  const { fits, refit, calibration: prior } = await trainer.tune(splits, context);
  if (splits.length === 0) return { refit, expansion: NO_EXPANSION, calibration: prior };

  context.onProgress("calibrating");
  const without = calibrateFits(fits, splits, prior, context);
  let best = { ...without, expansion: NO_EXPANSION };
  for (const alpha of context.associations ? ALPHAS : []) {
    const expansion = { ...NO_EXPANSION, alpha };
    const outcome = calibrateFits(fits, splits, prior, context, expansion);
    const isBetter = outcome.hF > Math.max(best.hF, without.hF + MIN_GAIN);
    if (isBetter && zScore(outcome.gains, without.gains) > MIN_Z_SCORE) best = { ...outcome, expansion };
  }
  const heldOut = { documents: heldOutCount(splits), hF: best.hF, hFWithoutExpansion: without.hF };
  const { expansion, calibration } = best;
  const rankedSplits = withTrials(fits, splits, calibration, context, (trials) =>
    trials.map(({ classifier, heldOut: { texts } }, at) => ({
      ...splits[at],
      candidates: candidatesOf(classifier, texts, classifier.settings(expansion)),
    })),
  );
  return { refit, expansion, calibration, heldOut, rankedSplits };
}

/** A paired test: z = Σd / √Σd² over the differences d. */
export function zScore(gains: readonly number[], baseline: readonly number[]): number {
  const differences = gains.map((gain, i) => gain - baseline[i]);
  const standardError = Math.sqrt(differences.reduce((sum, difference) => sum + difference ** 2, 0));
  return differences.reduce((sum, difference) => sum + difference, 0) / (standardError || 1);
}
