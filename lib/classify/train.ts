import { type ExpansionSettings, NO_EXPANSION } from "../associations/expansion.js";
import { calibrate, type Outcome, type Trial } from "./calibrate.js";
import { Classifier } from "./classifier.js";
import { type Corpus, corpusSize } from "./corpus.js";
import type { Calibration } from "./decoder.js";
import type { ClassifierData, MethodName, TrainingContext } from "./method.js";
import { splitCorpus } from "./splits.js";
import { TRAINERS } from "./trainers.js";

const ALPHAS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6];
/** Expansion costs time, and one of six tries wins by luck: its gain must pass this many standard errors. */
const LEAST_SIGNIFICANCE = 2;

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
  const splits = validation ? [{ training: corpus, heldOut: validation }] : splitCorpus(corpus);
  const { fits, refit, calibration } = await TRAINERS[method](splits, context);
  if (splits.length === 0)
    return { data: { ...(await refit(corpus)), expansion: NO_EXPANSION, calibration } };

  context.onProgress("calibrating");
  const trials = splits.map(({ heldOut }, i) => ({
    classifier: new Classifier(
      { ...fits[i], expansion: NO_EXPANSION, calibration },
      context.taxonomy,
      context.engine,
    ),
    heldOut,
  }));
  const without = calibrate(trials, NO_EXPANSION, calibration);
  const best = context.associations
    ? chooseAlpha(trials, without, calibration)
    : { ...without, expansion: NO_EXPANSION };
  for (const { classifier } of trials) classifier.close();

  const fit = validation ? fits[0] : await refit(corpus);
  const documents = splits.reduce((sum, { heldOut }) => sum + corpusSize(heldOut), 0);
  return {
    data: { ...fit, expansion: best.expansion, calibration: best.calibration },
    heldOut: { documents, hF: best.hF, hFWithoutExpansion: without.hF },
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
    if (outcome.hF > best.hF && significance(outcome.merits, without.merits) > LEAST_SIGNIFICANCE)
      best = { ...outcome, expansion };
  }
  return best;
}

/** The sum of the paired differences, in standard errors. */
function significance(merits: readonly number[], baseline: readonly number[]): number {
  const differences = merits.map((merit, i) => merit - baseline[i]);
  const spread = Math.sqrt(differences.reduce((sum, difference) => sum + difference ** 2, 0));
  return differences.reduce((sum, difference) => sum + difference, 0) / (spread || 1);
}
