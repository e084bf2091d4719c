import { NO_EXPANSION } from "../../associations/expansion.js";
import { DEFAULT_FIELD_WEIGHTS } from "../../classify/linear/features/field-weights.js";
import { fitLent, LENT_CALIBRATION } from "../../classify/linear/zero-shot.js";
import type { MethodName } from "../../classify/method.js";
import { type Corpus, corpusSize } from "../../classify/training/corpus.js";
import {
  type TrainedClassifier,
  trainClassifier,
  trainOnSplits,
} from "../../classify/training/model-selection.js";
import { splitCorpus } from "../../classify/training/splits.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import type { FieldWeights } from "../../text/vectorizer.js";
import { allowForOtherLabellers } from "./blind-labels.js";
import { corpusOfLines, splitLists } from "./lines.js";
import type { Loan } from "./loan.js";
import { deferring, overrule, stressed } from "./relabel.js";

/** From this many of the user's documents, a part of them is a better guide than the starter's tuning ads… */
const ENOUGH_TO_REPLACE_TUNING_ADS = 1500;
/** …and from this many, better than none. */
const ENOUGH_TO_TUNE = 200;

/** The headline of a text ad is often a teaser, so the words below it count for nearly as much. */
const AD_FIELD_WEIGHTS: FieldWeights = { ...DEFAULT_FIELD_WEIGHTS, title: 1.2, lead: 1 };

/** Trains on the user's documents and the borrowed ones. No borrowed one is ever held out to judge by. */
export async function trainWithLoan(
  method: MethodName,
  own: Corpus,
  validation: Corpus | undefined,
  { lines, tuningAds, blindAds = [] }: Loan,
  context: TrainingContext,
): Promise<TrainedClassifier> {
  const lent = corpusOfLines(splitLists(lines), context.taxonomy.size);
  const corpus = overrule(lent, own, context);
  if (validation) return trainClassifier(method, corpus, validation, context);

  if (corpusSize(own) >= (tuningAds ? ENOUGH_TO_REPLACE_TUNING_ADS : ENOUGH_TO_TUNE)) {
    const splits = splitCorpus(own)
      .slice(0, 1)
      .map(({ training, heldOut }) => ({ training: overrule(lent, training, context), heldOut }));
    return trainOnSplits(method, corpus, splits, context);
  }
  if (tuningAds) {
    const tuned = await trainClassifier(method, corpus, deferring(tuningAds, own, context), {
      ...context,
      fieldWeights: AD_FIELD_WEIGHTS,
    });
    return { ...tuned, data: allowForOtherLabellers(tuned.data, blindAds, context) };
  }
  if (method !== "auto") return trainOnSplits(method, corpus, [], context);
  const fit = await fitLent(stressed(own), corpus, context);
  return { data: { ...fit, expansion: NO_EXPANSION, calibration: LENT_CALIBRATION } };
}
