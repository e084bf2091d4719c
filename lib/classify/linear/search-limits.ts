import { NO_EXPANSION } from "../../associations/expansion.js";
import { isNarrow } from "../../sparse/csr.js";
import { ROOT } from "../../taxonomy/taxonomy.js";
import { type Calibration, CONTENDERS } from "../decoder.js";
import type { Fit, Split, TrainingContext } from "../method.js";
import { calibrate, type Trial, withTrials } from "../training/calibrate.js";
import type { AutoWeights, Shortlist } from "./scorer.js";

/** Further than any two scores lie apart. */
const UNBOUNDED = 1e9;

/** Every category gets the dense product. */
export const EVERY_CATEGORY: Shortlist = { window: UNBOUNDED, weak: UNBOUNDED };
/** Good enough to tune with. */
export const BROAD_SHORTLIST: Shortlist = { window: 6, weak: 1 };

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

export function withShortlist(fit: Fit<AutoWeights>, shortlist: Shortlist): Fit<AutoWeights> {
  return { ...fit, weights: { ...fit.weights, shortlist } };
}

/** The quickest shortlist that does as well on the held-out documents as the most thorough one. */
export function chooseShortlist(
  fits: readonly Fit<AutoWeights>[],
  splits: readonly Split[],
  calibration: Calibration,
  context: TrainingContext,
): Shortlist {
  const tryOut = <T>(shortlist: Shortlist, use: (trials: Trial[]) => T): T =>
    withTrials(
      fits.map((fit) => withShortlist(fit, shortlist)),
      splits,
      calibration,
      context,
      use,
    );

  const hFWith = (weak: number): number =>
    tryOut({ ...BROAD_SHORTLIST, weak }, (trials) => calibrate(trials, NO_EXPANSION, calibration).hF);
  const scores = isNarrow(fits[0].weights.index.matrix.columnCount) ? [0] : WEAK_SUMS.map(hFWith);
  const weak = WEAK_SUMS[scores.findIndex((hF) => hF >= Math.max(...scores) - SLACK)];

  const answersWith = (window: number): number[] =>
    tryOut({ window, weak }, (trials) => trials.flatMap(answersOf));
  const exact = answersWith(UNBOUNDED);
  const agrees = (window: number): boolean => {
    // One more than were seen, since a small sample may show none by luck.
    const differences = 1 + answersWith(window).filter((node, ad) => node !== exact[ad]).length;
    return differences + STANDARD_ERRORS * Math.sqrt(differences) <= (1 - MIN_AGREEMENT) * exact.length;
  };
  return { window: WINDOWS.find(agrees) ?? WIDEST_WINDOW, weak };
}

function answersOf({ classifier, heldOut }: Trial): number[] {
  const hits = classifier.contenders(heldOut.texts, NO_EXPANSION);
  return Array.from(hits.found, (found, ad) => {
    if (found === 0) return ROOT;
    classifier.decoder.weigh(hits, ad * CONTENDERS, found);
    return classifier.decoder.answer();
  });
}
