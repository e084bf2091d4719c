import { NO_EXPANSION } from "../../associations/expansion.js";
import type { Hits } from "../../engine/engine.js";
import { ROOT } from "../../taxonomy/taxonomy.js";
import { selectTexts, type TextBatch } from "../../text/text-batch.js";
import { Classifier } from "../classifier.js";
import { type Calibration, CONTENDERS } from "../decoder.js";
import type { Fit, TrainingContext } from "../method.js";
import type { AutoWeights, Shortlist } from "./scorer.js";

/** No sum reaches this, so every category gets the dense product. */
export const EVERY_CATEGORY: Shortlist = { breadth: 64, weak: 1e9 };

/** From the quickest to the most thorough. */
const SHORTLISTS: readonly Shortlist[] = [
  { breadth: 8, weak: 1 },
  { breadth: 16, weak: 1 },
  { breadth: 32, weak: 1 },
  { breadth: 64, weak: 1 },
  { breadth: 64, weak: 2 },
  { breadth: 128, weak: 1 },
  { breadth: 128, weak: 2 },
  { breadth: 128, weak: 3 },
];
const LEAST_AGREEMENT = 0.994;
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
    const share = answersWith(shortlist).filter((node, ad) => node === exact[ad]).length / exact.length;
    if (process.env.DEBUG) console.error(shortlist, share);
    return share >= LEAST_AGREEMENT;
  };
  return SHORTLISTS.find(agrees) ?? SHORTLISTS[3];
}

function decodeAll({ decoder }: Classifier, hits: Hits): Int32Array {
  return Int32Array.from(hits.found, (found, ad) => {
    if (found === 0) return ROOT;
    decoder.weigh(hits, ad * CONTENDERS, found);
    return decoder.answer();
  });
}
