// Stacking: a class's logit is a weighted sum of the base models' scores, its meta-features. The meta-learner is a
// conditional logit, fitted to held-out documents.
import { range } from "../../arrays.js";
import { Accumulator } from "../../sparse/accumulator.js";
import { rowCount, type SparseMatrix } from "../../sparse/csr.js";
import { addVector, dotVector, norm, type Vectors } from "../../sparse/int8-vectors.js";
import { ROOT, type Taxonomy } from "../../taxonomy/taxonomy.js";
import { type ChoiceSet, fitLogit } from "../training/conditional-logit.js";
import { labelsOf } from "../training/corpus.js";
import type { BaseModels } from "./base-models/base-models.js";

/**
 * The prior mean of each meta-feature's weight: the centre of the L2 penalty. It dominates on a small held-out set.
 * bench/fit/stacking-prior.ts refits them, and bench/fit/ablation.ts measures what each meta-feature is worth.
 */
export const STACKING_PRIOR = {
  /** The decision values of the class's SVM and of its groups'. */
  svm: 2,
  smallGroupSvm: 1,
  largeGroupSvm: 1,
  /** The cosine with its tf-idf centroid. */
  centroid: 4,
  naiveBayes: 0.15,
  /** The cosines with the mean embedding of its subtree, and of its parent's subtree. */
  subtreeEmbedding: 6,
  parentEmbedding: 3,
  /** ln(its number of examples). */
  logPrior: 0.3,
  /** Two summands of `svm` again, so that they can have weights of their own: its bias, and its embedding part. */
  svmBias: -1.5,
  svmEmbedding: 0,
};

export type StackingWeights = Readonly<typeof STACKING_PRIOR>;
export type MetaFeature = keyof StackingWeights;

export const META_FEATURES = Object.keys(STACKING_PRIOR) as MetaFeature[];
/** The meta-features are not standardised, so those of small variance, the cosines, get a small penalty. */
export const L2_PENALTY: StackingWeights = {
  svm: 4,
  smallGroupSvm: 4,
  largeGroupSvm: 4,
  centroid: 0.5,
  naiveBayes: 20,
  subtreeEmbedding: 0.15,
  parentEmbedding: 0.3,
  logPrior: 10,
  svmBias: 2,
  svmEmbedding: 2,
};

export function fitStacking(samples: readonly ChoiceSet[]): StackingWeights {
  const weights = fitLogit(
    samples,
    META_FEATURES.map((name) => STACKING_PRIOR[name]),
    META_FEATURES.map((name) => L2_PENALTY[name]),
  );
  return Object.fromEntries(META_FEATURES.map((name, i) => [name, weights[i]])) as StackingWeights;
}

/** The column of each SVM that scores a class. */
function svmsOf({ columns: { groups } }: BaseModels, column: number): [MetaFeature, number][] {
  return [
    ["svm", column],
    ["smallGroupSvm", groups[2 * column]],
    ["largeGroupSvm", groups[2 * column + 1]],
  ];
}

/** The dense part of a class's meta-features: each gains the dot product of the ad's embedding with one vector. */
export function denseMetaFeatures(
  models: BaseModels,
  { parents }: Taxonomy,
  column: number,
): (readonly [MetaFeature, Vectors, index: number])[] {
  const { svmVectors, subtreeEmbeddings, columns } = models;
  const node = columns.nodes[column];
  return [
    ...svmsOf(models, column).map(([name, svm]) => [name, svmVectors, svm] as const),
    ["svmEmbedding", svmVectors, column],
    ["subtreeEmbedding", subtreeEmbeddings, node],
    ["parentEmbedding", subtreeEmbeddings, parents[node] === ROOT ? node : parents[node]],
  ];
}

/** The part of a class's meta-features that does not depend on the ad: the SVMs' biases and the log prior. */
export function constantMetaFeatures(models: BaseModels, column: number): (readonly [MetaFeature, number])[] {
  const { svmBiases, logPriors } = models;
  const biases = svmsOf(models, column).map(([name, svm]) => [name, svmBiases[svm]] as const);
  return [...biases, ["svmBias", svmBiases[column]], ["logPrior", logPriors[column]]];
}

/** The meta-learner's samples: each candidate's meta-features, for the documents whose true class is a candidate. */
export function metaFeatures(
  models: BaseModels,
  taxonomy: Taxonomy,
  documents: SparseMatrix,
  labels: SparseMatrix,
  candidates: SparseMatrix,
): ChoiceSet[] {
  const { features, columns, svmWeights, centroids, naiveBayes } = models;
  const mapped = new Accumulator(features.featureMap.columnCount);
  const [margins, cosines, logRatios] = range(3).map(() => new Accumulator(columns.count));
  const embedding = new Float32Array(features.dimensions);
  const samples: ChoiceSet[] = [];
  for (let document = 0; document < rowCount(documents); document++) {
    const options = labelsOf(candidates, document);
    const truth = labelsOf(labels, document);
    const right = options.findIndex((column) => truth.includes(columns.nodes[column]));
    if (right < 0) continue;

    for (const sums of [mapped, margins, cosines, logRatios]) sums.clear();
    embedding.fill(0);
    for (let at = documents.offsets[document]; at < documents.offsets[document + 1]; at++) {
      const [row, weight] = [documents.columns[at], documents.values[at]];
      mapped.addRow(features.featureMap, row, weight);
      cosines.addRow(centroids, row, weight);
      logRatios.addRow(naiveBayes, row, weight);
      addVector(embedding, features.rowVectors, row, weight);
    }
    for (const row of mapped.columns.subarray(0, mapped.size))
      margins.addRow(svmWeights, row, mapped.sums[row]);

    const unit = 1 / (norm(embedding) || 1);
    const valuesOf = (column: number): Float32Array => {
      const values = new Float32Array(META_FEATURES.length);
      const add = (name: MetaFeature, value: number): void => {
        values[META_FEATURES.indexOf(name)] += value;
      };
      for (const [name, svm] of svmsOf(models, column)) add(name, margins.sums[svm]);
      add("centroid", cosines.sums[column]);
      add("naiveBayes", logRatios.sums[column]);
      for (const [name, value] of constantMetaFeatures(models, column)) add(name, value);
      for (const [name, vectors, index] of denseMetaFeatures(models, taxonomy, column))
        add(name, unit * dotVector(embedding, vectors, index));
      return values;
    };
    samples.push({ options: options.map(valuesOf), right });
  }
  return samples;
}
