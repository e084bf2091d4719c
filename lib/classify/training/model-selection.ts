import { type ExpansionSettings, NO_EXPANSION } from "../../associations/expansion.js";
import type { Calibration } from "../decoder.js";
import type { ClassifierData } from "../method.js";
import { calibrate, type Outcome, type Trial, withTrials } from "./calibrate.js";
import type { Corpus } from "./corpus.js";
import { heldOutCount, type Split, splitCorpus } from "./splits.js";
import type { Trainer, TrainingContext, Tuned } from "./trainer.js";

const ALPHAS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6];
/** Expansion costs time, and the best of six α can win by chance, so it must gain this z-score and this much hF. */
const MIN_Z_SCORE = 2;
const MIN_GAIN = 0.004;

export interface TrainedClassifier {
  readonly data: ClassifierData;
  /** Absent if no documents could be held out. */
  readonly heldOut?: { readonly documents: number; readonly hF: number; readonly hFWithoutExpansion: number };
}

/** Tunes a method on held-out documents, `validation` or a split of its own, and trains it on the whole corpus. */
export async function trainClassifier(
  trainer: Trainer,
  corpus: Corpus,
  validation: Corpus | undefined,
  context: TrainingContext,
): Promise<TrainedClassifier> {
  const splits = validation
    ? [{ training: corpus, heldOut: validation, isWhole: true }]
    : splitCorpus(corpus);
  return trainOnSplits(trainer, corpus, splits, context);
}

export async function trainOnSplits(
  trainer: Trainer,
  corpus: Corpus,
  splits: readonly Split[],
  context: TrainingContext,
): Promise<TrainedClassifier> {
  const { refit, expansion, calibration, heldOut } = await tune(trainer, splits, context);
  return { data: { ...(await refit(corpus)), expansion, calibration }, heldOut };
}

type Tuning = Pick<Tuned, "refit"> &
  Pick<ClassifierData, "expansion" | "calibration"> &
  Pick<TrainedClassifier, "heldOut">;

/** Hyperparameters, then α and the calibration. The splits' models can be collected once it returns, before the refit. */
async function tune(trainer: Trainer, splits: readonly Split[], context: TrainingContext): Promise<Tuning> {
  const { fits, refit, calibration } = await trainer.tune(splits, context);
  if (splits.length === 0) return { refit, expansion: NO_EXPANSION, calibration };

  context.onProgress("calibrating");
  const best = withTrials(fits, splits, calibration, context, (trials) => {
    const without = calibrate(trials, NO_EXPANSION, calibration);
    const chosen = context.associations && chooseAlpha(trials, without, calibration);
    return { expansion: NO_EXPANSION, ...without, ...chosen, hFWithoutExpansion: without.hF };
  });
  const { hF, hFWithoutExpansion } = best;
  return {
    refit,
    expansion: best.expansion,
    calibration: best.calibration,
    heldOut: { documents: heldOutCount(splits), hF, hFWithoutExpansion },
  };
}

function chooseAlpha(
  trials: readonly Trial[],
  without: Outcome,
  prior: Calibration,
): Outcome & { expansion: ExpansionSettings } {
  let best = { ...without, expansion: NO_EXPANSION };
  for (const alpha of ALPHAS) {
    const expansion = { ...NO_EXPANSION, alpha };
    const outcome = calibrate(trials, expansion, prior);
    if (
      outcome.hF > Math.max(best.hF, without.hF + MIN_GAIN) &&
      zScore(outcome.gains, without.gains) > MIN_Z_SCORE
    ) {
      best = { ...outcome, expansion };
    }
  }
  return best;
}

/** A paired test: z = Σd / √Σd² over the differences d. */
function zScore(gains: readonly number[], baseline: readonly number[]): number {
  const differences = gains.map((gain, i) => gain - baseline[i]);
  const standardError = Math.sqrt(differences.reduce((sum, difference) => sum + difference ** 2, 0));
  return differences.reduce((sum, difference) => sum + difference, 0) / (standardError || 1);
}
