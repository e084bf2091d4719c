// Stacking: a class's logit is a weighted sum of the base models' scores, its meta-features. The meta-learner is a
// conditional logit, fitted to held-out documents.
import { Accumulator } from "../../sparse/accumulator.js";
import { rowCount, type SparseMatrix } from "../../sparse/csr.js";
import { addVector, dotVector, norm, type Vectors } from "../../sparse/int8-vectors.js";
import { ROOT, type Taxonomy } from "../../taxonomy/taxonomy.js";
import { type ChoiceSet, fitLogit } from "../training/conditional-logit.js";
import { labelsOf } from "../training/corpus.js";
import type { BaseModels } from "./base-models/base-models.js";

/** The weight of each meta-feature. bench/fit/ablation.ts measures what each is worth. */
export interface StackingWeights {
  /** The decision values of the class's SVM and of its groups'. */
  readonly svm: number;
  readonly smallGroupSvm: number;
  readonly largeGroupSvm: number;
  /** The cosine with its tf-idf centroid. */
  readonly centroid: number;
  /** Its naive Bayes score. */
  readonly naiveBayes: number;
  /** The cosines with the mean embedding of its documents, of its subtree, and of its parent's subtree. */
  readonly classEmbedding: number;
  readonly subtreeEmbedding: number;
  readonly parentEmbedding: number;
  /** ln(its number of examples). */
  readonly logPrior: number;
  /** Two summands of `svm` again, so that they can have weights of their own: its bias, and its embedding part. */
  readonly svmBias: number;
  readonly svmEmbedding: number;
}

/** The centre of the L2 penalty, which decides when few documents are held out. Refitted by bench/fit/stacking-prior.ts. */
export const STACKING_PRIOR: StackingWeights = {
  svm: 2,
  smallGroupSvm: 1,
  largeGroupSvm: 1,
  centroid: 4,
  naiveBayes: 0.15,
  classEmbedding: 3,
  subtreeEmbedding: 3,
  parentEmbedding: 3,
  logPrior: 0.3,
  svmBias: -1.5,
  svmEmbedding: 0,
};

const META_FEATURES = Object.keys(STACKING_PRIOR) as (keyof StackingWeights)[];
/** The meta-features are not standardised, so those of small variance, the cosines, get a small penalty. */
export const L2_PENALTY: StackingWeights = {
  svm: 4,
  smallGroupSvm: 4,
  largeGroupSvm: 4,
  centroid: 0.5,
  naiveBayes: 20,
  classEmbedding: 0.3,
  subtreeEmbedding: 0.3,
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
  return Object.fromEntries(META_FEATURES.map((name, i) => [name, weights[i]])) as unknown as StackingWeights;
}

/** The dense part of a class's meta-features: each gains the ad's embedding times vector `index` of `vectors`. */
export function denseMetaFeatures(
  models: BaseModels,
  taxonomy: Taxonomy,
  column: number,
): [keyof StackingWeights, Vectors, number][] {
  const { svmVectors, classEmbeddings, subtreeEmbeddings, columns } = models;
  const node = columns.nodes[column];
  const parent = taxonomy.parents[node];
  return [
    ["svm", svmVectors, column],
    ["svmEmbedding", svmVectors, column],
    ["smallGroupSvm", svmVectors, columns.groups[2 * column]],
    ["largeGroupSvm", svmVectors, columns.groups[2 * column + 1]],
    ["classEmbedding", classEmbeddings, column],
    ["subtreeEmbedding", subtreeEmbeddings, node],
    ["parentEmbedding", subtreeEmbeddings, parent === ROOT ? node : parent],
  ];
}

/** Their constant part. */
export function constantMetaFeatures(
  { svmBiases, logPriors, columns }: BaseModels,
  column: number,
): [keyof StackingWeights, number][] {
  return [
    ["svm", svmBiases[column]],
    ["svmBias", svmBiases[column]],
    ["smallGroupSvm", svmBiases[columns.groups[2 * column]]],
    ["largeGroupSvm", svmBiases[columns.groups[2 * column + 1]]],
    ["logPrior", logPriors[column]],
  ];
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
  const margins = new Float32Array(columns.count);
  const cosines = new Float32Array(columns.count);
  const logRatios = new Float32Array(columns.count);
  const embedding = new Float32Array(features.dimensions);
  const samples: ChoiceSet[] = [];
  for (let document = 0; document < rowCount(documents); document++) {
    const options = labelsOf(candidates, document);
    const truth = labelsOf(labels, document);
    const right = options.findIndex((column) => truth.includes(columns.nodes[column]));
    if (right < 0) continue;

    for (const sums of [margins, cosines, logRatios, embedding]) sums.fill(0);
    for (let at = documents.offsets[document]; at < documents.offsets[document + 1]; at++) {
      const [row, weight] = [documents.columns[at], documents.values[at]];
      mapped.addRow(features.featureMap, row, weight);
      addRowTo(cosines, centroids, row, weight);
      addRowTo(logRatios, naiveBayes, row, weight);
      addVector(embedding, features.rowVectors, row, weight);
    }
    for (const row of mapped.columns.subarray(0, mapped.size))
      addRowTo(margins, svmWeights, row, mapped.sums[row]);
    mapped.clear();

    const unit = 1 / (norm(embedding) || 1);
    const valuesOf = (column: number): Float32Array => {
      const values = new Float32Array(META_FEATURES.length);
      const add = (name: keyof StackingWeights, value: number): void => {
        values[META_FEATURES.indexOf(name)] += value;
      };
      add("svm", margins[column]);
      add("smallGroupSvm", margins[columns.groups[2 * column]]);
      add("largeGroupSvm", margins[columns.groups[2 * column + 1]]);
      add("centroid", cosines[column]);
      add("naiveBayes", logRatios[column]);
      for (const [name, value] of constantMetaFeatures(models, column)) add(name, value);
      for (const [name, vectors, index] of denseMetaFeatures(models, taxonomy, column))
        add(name, unit * dotVector(embedding, vectors, index));
      return values;
    };
    samples.push({ options: options.map(valuesOf), right });
  }
  return samples;
}

function addRowTo(
  sums: Float32Array,
  { offsets, columns, values }: SparseMatrix,
  row: number,
  weight: number,
): void {
  for (let at = offsets[row], end = offsets[row + 1]; at < end; at++)
    sums[columns[at]] += weight * values[at];
}
