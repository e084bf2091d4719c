import { isNarrow } from "../../sparse/csr.js";
import { ROOT } from "../../taxonomy/taxonomy.js";
import type { Calibration } from "../decoder.js";
import type { FittedModel } from "../method.js";
import { calibrateFits, withTrials } from "../training/calibrate.js";
import type { Split } from "../training/splits.js";
import type { TrainingContext } from "../training/trainer.js";
import type { LinearWeights, SearchLimits } from "./scorer.js";

/** Stands for infinity: larger than any score, or gap between scores. */
const UNBOUNDED = 1e9;

/** Every class is reranked. */
export const NO_LIMITS: SearchLimits = { rerankMargin: UNBOUNDED, fullScanThreshold: UNBOUNDED };
/** Nearly exact, for use until the limits are chosen. */
export const TUNING_LIMITS: SearchLimits = { rerankMargin: 6, fullScanThreshold: 1 };

// Both run from the quickest to the most thorough.
const FULL_SCAN_THRESHOLDS = [0.5, 1.5, 3, UNBOUNDED];
const RERANK_MARGINS = [2.5, 3, 3.5, 4, 4.5, 5, 6];
const MAX_RERANK_MARGIN = 8;
/** The hF that a lower full-scan threshold may cost. */
const MAX_HF_LOSS = 0.002;
/** How often a rerank margin must give the exact search's prediction: the held-out rate must pass it by a standard error. */
const MIN_AGREEMENT = 0.991;

export function withSearchLimits(
  fit: FittedModel<LinearWeights>,
  searchLimits: SearchLimits,
): FittedModel<LinearWeights> {
  return { ...fit, weights: { ...fit.weights, searchLimits } };
}

/** The quickest limits that do as well on the held-out documents as the most thorough ones. */
export function chooseSearchLimits(
  fits: readonly FittedModel<LinearWeights>[],
  splits: readonly Split[],
  calibration: Calibration,
  context: TrainingContext,
): SearchLimits {
  const limitedTo = (limits: SearchLimits): FittedModel[] => fits.map((fit) => withSearchLimits(fit, limits));
  const hFWith = (fullScanThreshold: number): number =>
    calibrateFits(limitedTo({ ...TUNING_LIMITS, fullScanThreshold }), splits, calibration, context).hF;
  const scores = isNarrow(fits[0].weights.index.matrix.columnCount) ? [0] : FULL_SCAN_THRESHOLDS.map(hFWith);
  const fullScanThreshold =
    FULL_SCAN_THRESHOLDS[scores.findIndex((hF) => hF >= Math.max(...scores) - MAX_HF_LOSS)];

  const predictionsWith = (rerankMargin: number): number[] =>
    withTrials(limitedTo({ rerankMargin, fullScanThreshold }), splits, calibration, context, (trials) =>
      trials.flatMap(({ classifier, heldOut }) => classifier.predictProba(heldOut.texts)),
    ).map((posterior) => posterior?.node ?? ROOT);
  const exact = predictionsWith(UNBOUNDED);
  const agrees = (rerankMargin: number): boolean => {
    // Poisson upper bound n + √n, with n = disagreements + 1, as a small sample may have none by chance.
    const differences = 1 + predictionsWith(rerankMargin).filter((node, ad) => node !== exact[ad]).length;
    return differences + Math.sqrt(differences) <= (1 - MIN_AGREEMENT) * exact.length;
  };
  return { rerankMargin: RERANK_MARGINS.find(agrees) ?? MAX_RERANK_MARGIN, fullScanThreshold };
}
