import { NO_EXPANSION } from "../../associations/expansion.js";
import { ROOT } from "../../taxonomy/taxonomy.js";
import { type Trial, withTrials } from "../calibrate.js";
import { type Calibration, CONTENDERS } from "../decoder.js";
import type { Fit, Split, TrainingContext } from "../method.js";
import type { AutoWeights, Shortlist } from "./scorer.js";

/** No score comes near these, so every category gets the dense product. */
export const EVERY_CATEGORY: Shortlist = { window: 1e9, weak: 1e9 };
/** Good enough to tune with. */
export const BROAD_SHORTLIST: Shortlist = { window: 6, weak: 1 };

/** From the quickest to the most thorough. */
const SHORTLISTS: readonly Shortlist[] = [
  ...[3, 3.5, 4, 4.5, 5, 6].map((window) => ({ window, weak: 1 })),
  ...[2, 3, 4].map((weak) => ({ window: 6, weak })),
];
/** What we promise. A sample must pass it by this many standard errors. */
const LEAST_AGREEMENT = 0.99;
const SAFETY = 3;

export function withShortlist(fit: Fit<AutoWeights>, shortlist: Shortlist): Fit<AutoWeights> {
  return { ...fit, weights: { ...fit.weights, shortlist } };
}

/** The quickest shortlist that answers the held-out texts as the exact search does, or else the most thorough. */
export function chooseShortlist(
  fits: readonly Fit<AutoWeights>[],
  splits: readonly Split[],
  calibration: Calibration,
  context: TrainingContext,
): Shortlist {
  const answersWith = (shortlist: Shortlist): number[] =>
    withTrials(
      fits.map((fit) => withShortlist(fit, shortlist)),
      splits,
      calibration,
      context,
      (trials) => trials.flatMap(answersOf),
    );
  const exact = answersWith(EVERY_CATEGORY);
  const agrees = (shortlist: Shortlist): boolean => {
    // One more than were seen, since a small sample may show none by luck.
    const differences = 1 + answersWith(shortlist).filter((node, ad) => node !== exact[ad]).length;
    if (process.env.DEBUG) console.error(shortlist, differences / exact.length);
    return differences + SAFETY * Math.sqrt(differences) <= (1 - LEAST_AGREEMENT) * exact.length;
  };
  return SHORTLISTS.find(agrees) ?? SHORTLISTS[SHORTLISTS.length - 1];
}

function answersOf({ classifier, heldOut }: Trial): number[] {
  const hits = classifier.contenders(heldOut.texts, NO_EXPANSION);
  return Array.from(hits.found, (found, ad) => {
    if (found === 0) return ROOT;
    classifier.decoder.weigh(hits, ad * CONTENDERS, found);
    return classifier.decoder.answer();
  });
}
