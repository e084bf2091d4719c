// Trains the three published classifiers (Rocchio, kNN and a hierarchical SVM), all on tf-idf with raw counts.
import { range } from "../../arrays.js";
import { adoptAssociations } from "../../associations/pmi.js";
import { cosineIndex } from "../../engine/cosine-index.js";
import { rowCount, rowLength, type SparseMatrix, transpose } from "../../sparse/csr.js";
import { Lexicon } from "../../text/lexicon.js";
import { documentVectors, fitTfIdf } from "../../text/tf-idf.js";
import { RAW_COUNTS } from "../../text/vectorizer.js";
import type { Calibration } from "../decoder.js";
import type { FittedModel } from "../method.js";
import { centroids } from "../training/centroids.js";
import { type Corpus, selectRows } from "../training/corpus.js";
import type { Trainer, TrainingContext } from "../training/trainer.js";
import type { CentroidWeights } from "./centroid.js";
import type { KnnWeights } from "./knn.js";
import { trainHierarchicalSvm } from "./svm/train-branches.js";

/**
 * The priors for `calibrate`, used unchanged if no documents can be held out. A threshold of 0 always predicts
 * the best class, as the published methods do. The rest is refitted by bench/fit/calibration.ts.
 */
export const BASELINE_PRIORS: Record<"centroid" | "knn" | "svm", Calibration> = {
  centroid: { inverseTemperature: 15, threshold: 0, confidence: [1, 0, -0.5] },
  knn: { inverseTemperature: 2, threshold: 0, confidence: [1, 0, -0.5] },
  svm: { inverseTemperature: 1, threshold: 0, confidence: [1, 0, -0.5] },
};

export const centroidTrainer: Trainer = baselineTrainer("centroid", (documents, labels): CentroidWeights => {
  const members = transpose(labels);
  const nodes = Uint32Array.from(range(labels.columnCount).filter((node) => rowLength(members, node) > 0));
  return { nodes, index: cosineIndex(centroids(documents, members, nodes)) };
});

export const knnTrainer: Trainer = baselineTrainer("knn", (documents, labels): KnnWeights => {
  // The engine breaks a tie by position, so sorting by label gives it to the category that sorts first.
  const firstLabel = (document: number): number => labels.columns[labels.offsets[document]];
  const order = range(rowCount(labels)).sort((left, right) => firstLabel(left) - firstLabel(right));
  return { index: cosineIndex(selectRows(documents, order)), labels: selectRows(labels, order) };
});

export const svmTrainer: Trainer = baselineTrainer("svm", trainHierarchicalSvm);

/** `fitWeights` gets the documents' unit tf-idf vectors. No baseline has a hyperparameter to tune. */
function baselineTrainer(
  method: keyof typeof BASELINE_PRIORS,
  fitWeights: (documents: SparseMatrix, labels: SparseMatrix, context: TrainingContext) => unknown,
): Trainer {
  const fit = async (corpus: Corpus, context: TrainingContext): Promise<FittedModel> => {
    const lexicon = new Lexicon(context.analyzer).addTexts(corpus.texts);
    const associations = context.associations && adoptAssociations(context.associations, lexicon)();
    const vocabulary = fitTfIdf(lexicon, corpus.texts);
    const weights = await fitWeights(documentVectors(vocabulary, corpus.texts), corpus.labels, context);
    return { method, vocabulary, fieldWeights: RAW_COUNTS, associations, weights };
  };
  const tune: Trainer["tune"] = async (splits, context) => {
    const fits: FittedModel[] = [];
    for (const { training } of splits) fits.push(await fit(training, context));
    const whole = splits[0]?.isWhole ? fits[0] : undefined;
    return {
      fits,
      refit: async (corpus) => whole ?? fit(corpus, context),
      calibration: BASELINE_PRIORS[method],
    };
  };
  return { tune, usesWordVectors: false };
}
