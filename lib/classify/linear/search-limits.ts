import { NO_EXPANSION } from "../../associations/expansion.js";
import { isNarrow } from "../../sparse/csr.js";
import { ROOT } from "../../taxonomy/taxonomy.js";
import type { Calibration } from "../decoder.js";
import type { Fit } from "../method.js";
import { calibrate, type Trial, withTrials } from "../training/calibrate.js";
import type { Split, TrainingContext } from "../training/trainer.js";
import type { LinearWeights, SearchLimits } from "./scorer.js";

/** Further than any two scores lie apart. */
const UNBOUNDED = 1e9;

/** Every category gets the dense product. */
export const EVERY_CATEGORY: SearchLimits = { rerankMargin: UNBOUNDED, fullScanThreshold: UNBOUNDED };
/** Good enough to tune with. */
export const BROAD_SHORTLIST: SearchLimits = { rerankMargin: 6, fullScanThreshold: 1 };

// Both run from the quickest to the most thorough.
const WEAK_SUMS = [0.5, 1.5, 3, UNBOUNDED];
const WINDOWS = [2.5, 3, 3.5, 4, 4.5, 5, 6];
const WIDEST_WINDOW = 8;
/** The hF that a quicker model may give up. */
const SLACK = 0.002;
/**
 * How often the shortlist must give the exact search's answer: above the 99% that we promise, as users' ads
 * differ from the held-out ones. A sample must pass it by some standard errors.
 */
const MIN_AGREEMENT = 0.992;
const STANDARD_ERRORS = 3;

export function withShortlist(fit: Fit<LinearWeights>, searchLimits: SearchLimits): Fit<LinearWeights> {
  return { ...fit, weights: { ...fit.weights, searchLimits } };
}

/** The quickest shortlist that does as well on the held-out documents as the most thorough one. */
export function chooseShortlist(
  fits: readonly Fit<LinearWeights>[],
  splits: readonly Split[],
  calibration: Calibration,
  context: TrainingContext,
): SearchLimits {
  const tryOut = <T>(searchLimits: SearchLimits, use: (trials: Trial[]) => T): T =>
    withTrials(
      fits.map((fit) => withShortlist(fit, searchLimits)),
      splits,
      calibration,
      context,
      use,
    );

  const hFWith = (fullScanThreshold: number): number =>
    tryOut(
      { ...BROAD_SHORTLIST, fullScanThreshold },
      (trials) => calibrate(trials, NO_EXPANSION, calibration).hF,
    );
  const scores = isNarrow(fits[0].weights.index.matrix.columnCount) ? [0] : WEAK_SUMS.map(hFWith);
  const fullScanThreshold = WEAK_SUMS[scores.findIndex((hF) => hF >= Math.max(...scores) - SLACK)];

  const answersWith = (rerankMargin: number): number[] =>
    tryOut({ rerankMargin, fullScanThreshold }, (trials) => trials.flatMap(answersOf));
  const exact = answersWith(UNBOUNDED);
  const agrees = (rerankMargin: number): boolean => {
    // One more than were seen, since a small sample may show none by luck.
    const differences = 1 + answersWith(rerankMargin).filter((node, ad) => node !== exact[ad]).length;
    return differences + STANDARD_ERRORS * Math.sqrt(differences) <= (1 - MIN_AGREEMENT) * exact.length;
  };
  return { rerankMargin: WINDOWS.find(agrees) ?? WIDEST_WINDOW, fullScanThreshold };
}

function answersOf({ classifier, heldOut }: Trial): number[] {
  return classifier.predictProba(heldOut.texts).map((posterior) => posterior?.node ?? ROOT);
}
