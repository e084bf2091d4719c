import { type ExpansionSettings, NO_EXPANSION } from "../../associations/expansion.js";
import type { Calibration } from "../decoder.js";
import type { ClassifierData, MethodName } from "../method.js";
import { calibrate, type Outcome, type Trial, withTrials } from "./calibrate.js";
import type { Corpus } from "./corpus.js";
import { heldOutCount, splitCorpus } from "./splits.js";
import type { Split, TrainingContext, Tuned } from "./trainer.js";
import { TRAINERS } from "./trainers.js";

const ALPHAS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6];
/** Expansion costs time, and one of six tries wins by luck: its gain must pass this many standard errors. */
const MIN_SIGNIFICANCE = 2;
const MIN_GAIN = 0.004;

export interface TrainedClassifier {
  readonly data: ClassifierData;
  /** Absent if no documents could be held out. */
  readonly heldOut?: { readonly documents: number; readonly hF: number; readonly hFWithoutExpansion: number };
}

/** Tunes a method on held-out documents, `validation` or a split of its own, and trains it on the whole corpus. */
export async function trainClassifier(
  method: MethodName,
  corpus: Corpus,
  validation: Corpus | undefined,
  context: TrainingContext,
): Promise<TrainedClassifier> {
  const splits = validation
    ? [{ training: corpus, heldOut: validation, isWhole: true }]
    : splitCorpus(corpus);
  return trainOnSplits(method, corpus, splits, context);
}

export async function trainOnSplits(
  method: MethodName,
  corpus: Corpus,
  splits: readonly Split[],
  context: TrainingContext,
): Promise<TrainedClassifier> {
  const { refit, expansion, calibration, heldOut } = await tune(method, splits, context);
  return { data: { ...(await refit(corpus)), expansion, calibration }, heldOut };
}

type Tuning = Pick<Tuned, "refit"> &
  Pick<ClassifierData, "expansion" | "calibration"> &
  Pick<TrainedClassifier, "heldOut">;

/** A function of its own, so that the trial models are garbage by the time that the real one is trained. */
async function tune(method: MethodName, splits: readonly Split[], context: TrainingContext): Promise<Tuning> {
  const { fits, refit, calibration } = await TRAINERS[method](splits, context);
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
      significance(outcome.merits, without.merits) > MIN_SIGNIFICANCE
    ) {
      best = { ...outcome, expansion };
    }
  }
  return best;
}

/** The sum of the paired differences, in standard errors. */
function significance(merits: readonly number[], baseline: readonly number[]): number {
  const differences = merits.map((merit, i) => merit - baseline[i]);
  const spread = Math.sqrt(differences.reduce((sum, difference) => sum + difference ** 2, 0));
  return differences.reduce((sum, difference) => sum + difference, 0) / (spread || 1);
}
