import { DEFAULT_FIELD_WEIGHTS } from "../../classify/linear/features/field-weights.js";
import type { Corpus } from "../../classify/training/corpus.js";
import { type TrainedClassifier, trainClassifier } from "../../classify/training/model-selection.js";
import type { DuplicateGroups } from "../../classify/training/near-duplicates.js";
import { splitCorpus, validationSplit } from "../../classify/training/splits.js";
import type { Trainer, TrainingContext } from "../../classify/training/trainer.js";
import type { FieldWeights } from "../../text/vectorizer.js";
import { recalibrateOnBlindLabels } from "./blind-labels.js";
import { corpusOfLines, splitLists } from "./corpus-lines.js";
import type { StarterCorpus } from "./label-corpus.js";
import { mergeCorpora, oversample, relabel } from "./relabel.js";

/** From this many groups of the user's documents, a fold of them is held out in place of the starter's tuning ads… */
const MIN_TO_REPLACE_TUNING_ADS = 1500;
/** …and from this many, if there are no tuning ads. */
const MIN_TO_TUNE = 200;

/** Ad headlines are often teasers, so `title` is below its default. Refitted by bench/fit/hyperparameters.ts. */
export const AD_FIELD_WEIGHTS: FieldWeights = { ...DEFAULT_FIELD_WEIGHTS, title: 1.2, lead: 1 };

/** Trains on the user's documents and the starter corpus. No starter line is ever held out. */
export async function trainWithStarter(
  trainer: Trainer,
  own: Corpus,
  groups: DuplicateGroups,
  validation: Corpus | undefined,
  { lines, tuningAds }: StarterCorpus,
  context: TrainingContext,
): Promise<TrainedClassifier> {
  const starter = corpusOfLines(splitLists(lines), context.taxonomy.size);
  const corpus = mergeCorpora(starter, own, context);
  if (validation) return trainClassifier(trainer, corpus, validationSplit(corpus, validation), context);

  if (groups.leaders.length >= (tuningAds ? MIN_TO_REPLACE_TUNING_ADS : MIN_TO_TUNE)) {
    const splits = splitCorpus(own, groups)
      .slice(0, 1)
      .map(({ training, heldOut }) => ({ training: mergeCorpora(starter, training, context), heldOut }));
    return trainClassifier(trainer, corpus, splits, context);
  }
  if (tuningAds) {
    const splits = validationSplit(corpus, relabel(tuningAds, own, context));
    const tuned = await trainClassifier(trainer, corpus, splits, {
      ...context,
      fieldWeights: AD_FIELD_WEIGHTS,
    });
    return { ...tuned, data: await recalibrateOnBlindLabels(tuned.data, context) };
  }
  if (trainer.fitZeroShot) return { data: await trainer.fitZeroShot(oversample(own), corpus, context) };
  return trainClassifier(trainer, corpus, [], context);
}
