import { range } from "../../arrays.js";
import { Classifier } from "../../classify/classifier.js";
import { correct } from "../../classify/linear/corrections.js";
import { packModel } from "../../classify/linear/merge-base-models.js";
import { withSearchLimits } from "../../classify/linear/search-limits.js";
import type { ClassifierData, FittedModel } from "../../classify/method.js";
import { withoutDoubt } from "../../classify/product-filter.js";
import {
  type Corpus,
  corpusSize,
  joinCorpora,
  labelMatrix,
  labelsOf,
} from "../../classify/training/corpus.js";
import { type TrainedClassifier, trainClassifier } from "../../classify/training/model-selection.js";
import type { DuplicateGroups } from "../../classify/training/near-duplicates.js";
import { type Split, splitCorpus, validationSplit } from "../../classify/training/splits.js";
import type { Trainer, TrainingContext } from "../../classify/training/trainer.js";
import { HierarchicalScore, truthOfNodes } from "../../taxonomy/metrics.js";
import { ROOT, type Taxonomy } from "../../taxonomy/taxonomy.js";
import { documentVectors } from "../../text/tf-idf.js";
import type { BaseModel } from "./base-model.js";
import { corpusOfLines, splitLists } from "./corpus-lines.js";
import type { StarterCorpus } from "./label-corpus.js";

/** From this many groups of the user's documents, some are held out to calibrate on, in a model of the starter's topics… */
const MIN_TO_TUNE_TOPICS = 1500;
/** …and in one of any other taxonomy, whose constants are less sure. */
const MIN_TO_TUNE = 200;
/** With fewer for each label, holding one out often leaves its category with none, and the figures mislead. */
const MIN_PER_LABEL = 3;
const MAX_SPLITS = 3;
/** The held-out hF by which a model of the documents alone must win, since it knows less of all else. */
const MIN_GAIN = 0.01;
/** More text than this, some 25,000 ads, takes too much memory as corrections. The lines are then added to it. */
export const MAX_CORRECTION_BYTES = 5_000_000;

/** Trains on the user's documents and the starter corpus. No starter line is ever held out. */
export async function trainWithStarter(
  trainer: Trainer,
  own: Corpus,
  groups: DuplicateGroups,
  validation: Corpus | undefined,
  starter: StarterCorpus,
  context: TrainingContext,
): Promise<TrainedClassifier> {
  const { tuningAds } = starter;
  const fewest = Math.max(
    tuningAds ? MIN_TO_TUNE_TOPICS : MIN_TO_TUNE,
    MIN_PER_LABEL * new Set(own.labels.columns).size,
  );
  // Calibration would take a synonym of the true topic for an error.
  const canHoldOut = groups.leaders.length >= fewest && !context.synonyms?.size;
  const splits = validation ? validationSplit(own, validation) : canHoldOut ? splitCorpus(own, groups) : [];
  if (!trainer.isZeroShot || own.texts.bytes.length > MAX_CORRECTION_BYTES) {
    const lines = corpusOfLines(splitLists(starter.lines), context.taxonomy.size);
    const [split] = splits.length === 0 && tuningAds ? validationSplit(own, tuningAds) : splits;
    const joined: Split[] = split ? [{ ...split, training: joinCorpora([lines, split.training]) }] : [];
    return trainClassifier(trainer, joinCorpora([lines, own]), joined, context);
  }

  const base = await starter.baseModel();
  // The filter's constants hold only for the built-in word vectors and analyzer.
  const filter =
    context.wordVectors?.keepsLengths && context.analyzer === "english" ? base.productFilter : undefined;
  const productFilter = splits.length > 0 ? withoutDoubt(filter) : filter;
  const correcting = await correctingTrainer({ ...base, productFilter }, context);
  const compared = splits.slice(0, MAX_SPLITS);
  const trained = await trainClassifier(correcting, own, compared, context);
  if (trained.heldOut && !tuningAds && coversLeaves(own, context.taxonomy)) {
    // Enough labels teach more on their own, and only held-out documents can tell how many are enough.
    const alone = await trainClassifier(trainer, own, compared, context);
    return (alone.heldOut?.hF ?? 0) > trained.heldOut.hF + MIN_GAIN ? alone : trained;
  }
  if (trained.heldOut || !tuningAds) return trained;
  const hF = hFOn(tuningAds, trained.data, context);
  return { ...trained, heldOut: { documents: corpusSize(tuningAds), hF, hFWithoutExpansion: hF } };
}

export function hFOn(
  { texts, labels }: Corpus,
  data: ClassifierData,
  { taxonomy, engine }: TrainingContext,
): number {
  const classifier = new Classifier(data, taxonomy, engine);
  const { found, nodes } = classifier.predict(texts);
  classifier.close();
  const score = new HierarchicalScore(taxonomy);
  for (const ad of texts.ends.keys())
    score.add(found[ad] > 0 ? nodes[ad] : ROOT, truthOfNodes(taxonomy, labelsOf(labels, ad)));
  return score.hF;
}

/** Whether most leaves have a label. Otherwise held-out documents say little of the taxonomy as a whole. */
function coversLeaves({ labels }: Corpus, { childCounts }: Taxonomy): boolean {
  return 2 * new Set(labels.columns).size > childCounts.filter((count) => count === 0).length;
}

/** A method that corrects a base model with the documents that it is given. It has nothing to tune. */
export async function correctingTrainer(base: BaseModel, context: TrainingContext): Promise<Trainer> {
  const { features, columns, fieldWeights, productFilter } = base;
  const vocabulary = base.vocabulary();
  const merged = await base.merge(vocabulary);
  async function refit(corpus: Corpus): Promise<FittedModel> {
    let model = merged;
    if (corpusSize(corpus) > 0) {
      context.onProgress("correcting");
      const classes = range(corpusSize(corpus)).map((document) => {
        const nodes = labelsOf(corpus.labels, document).flatMap(
          (node) => context.synonyms?.get(node) ?? node,
        );
        return new Set(nodes.map((node) => columns.columnOfNode[node]));
      });
      const documents = documentVectors(vocabulary, corpus.texts, fieldWeights);
      const labels = labelMatrix(classes, columns.nodes.length);
      model = correct(merged, { documents, labels }, base.corrections, base, context);
    }
    const packed = packModel(model, { features, vocabulary, fieldWeights });
    return { ...withSearchLimits(packed, base.searchLimits), productFilter };
  }
  return {
    usesWordVectors: true,
    async tune(splits) {
      const fits = await Promise.all(splits.map(({ training }) => refit(training)));
      return { fits, refit: splits[0]?.isWhole ? async () => fits[0] : refit, calibration: base.calibration };
    },
  };
}
