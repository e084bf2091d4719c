import { NO_EXPANSION } from "../../associations/expansion.js";
import type { Hits } from "../../engine/engine.js";
import { ROOT } from "../../taxonomy/taxonomy.js";
import { selectTexts, type TextBatch } from "../../text/text-batch.js";
import { Classifier } from "../classifier.js";
import { type Calibration, CONTENDERS } from "../decoder.js";
import type { Fit, TrainingContext } from "../method.js";
import type { AutoWeights, Shortlist } from "./scorer.js";

/** No score comes near these, so every category gets the dense product. */
export const EVERY_CATEGORY: Shortlist = { window: 1e9, weak: 1e9 };
/** Good enough to tune with. */
export const BROAD_SHORTLIST: Shortlist = { window: 6, weak: 1 };

/** From the quickest to the most thorough. */
const SHORTLISTS: readonly Shortlist[] = [
  ...[3, 3.5, 4, 4.5, 5, 6].map((window) => ({ window, weak: 1 })),
  ...[2, 3, 5].map((weak) => ({ window: 8, weak })),
];
/** Above the 99% that we promise, since this is measured on a sample. */
const LEAST_AGREEMENT = 0.996;
const MOST_TEXTS = 3000;

/** The quickest shortlist that answers held-out texts as the exact search does. */
export function chooseShortlist(
  fit: Fit<AutoWeights>,
  texts: TextBatch,
  calibration: Calibration,
  context: TrainingContext,
): Shortlist {
  const sample = selectTexts(
    texts,
    texts.ends.subarray(0, MOST_TEXTS).map((_, i) => i),
  );
  const answersWith = (shortlist: Shortlist): Int32Array => {
    const data = { ...fit, weights: { ...fit.weights, shortlist }, expansion: NO_EXPANSION, calibration };
    const classifier = new Classifier(data, context.taxonomy, context.engine);
    const answers = decodeAll(classifier, classifier.contenders(sample, NO_EXPANSION));
    classifier.close();
    return answers;
  };
  const exact = answersWith(EVERY_CATEGORY);
  const agrees = (shortlist: Shortlist): boolean => {
    // A small sample may agree by luck, so one difference is counted before any is seen.
    const same = answersWith(shortlist).filter((node, ad) => node === exact[ad]).length;
    if (process.env.DEBUG) console.error(shortlist, same / exact.length);
    return same / (exact.length + 1) >= LEAST_AGREEMENT;
  };
  return SHORTLISTS.find(agrees) ?? EVERY_CATEGORY;
}

function decodeAll({ decoder }: Classifier, hits: Hits): Int32Array {
  return Int32Array.from(hits.found, (found, ad) => {
    if (found === 0) return ROOT;
    decoder.weigh(hits, ad * CONTENDERS, found);
    return decoder.answer();
  });
}
