import { Accumulator } from "../../sparse/accumulator.js";
import { rowCount, type SparseMatrix } from "../../sparse/csr.js";
import { addVector, dotVector, norm, type Vectors } from "../../sparse/int8-vectors.js";
import { ROOT, type Taxonomy } from "../../taxonomy/taxonomy.js";
import { type Choice, fitLogit } from "../training/conditional-logit.js";
import { labelsOf } from "../training/corpus.js";
import type { Experts } from "./base-models/base-models.js";

/** What each opinion counts for in a category's score, which is a logit. */
export interface Blend {
  /** The SVMs of the category and of its groups. */
  readonly svm: number;
  readonly smallGroup: number;
  readonly largeGroup: number;
  /** The cosine with its tf-idf centroid. */
  readonly centroid: number;
  /** Its naive Bayes score. */
  readonly likelihood: number;
  /** The cosines with the mean word vector of its documents, of its branch, and of its parent's branch. */
  readonly mean: number;
  readonly branch: number;
  readonly parent: number;
  /** Its number of documents, and corrections to the bias and the dense part of its SVM. */
  readonly size: number;
  readonly svmBias: number;
  readonly svmDense: number;
}

/** Where fitting starts, and where it stays when few documents are held out. */
export const PRIOR_BLEND: Blend = {
  svm: 2,
  smallGroup: 1,
  largeGroup: 1,
  centroid: 4,
  likelihood: 0.15,
  mean: 3,
  branch: 3,
  parent: 3,
  size: 0.3,
  svmBias: -1.5,
  svmDense: 0,
};

const OPINIONS = Object.keys(PRIOR_BLEND) as (keyof Blend)[];
/** Cosines vary less than margins do, so their weights are pulled less. */
const PULL: Blend = {
  svm: 4,
  smallGroup: 4,
  largeGroup: 4,
  centroid: 0.5,
  likelihood: 20,
  mean: 0.3,
  branch: 0.3,
  parent: 0.3,
  size: 10,
  svmBias: 2,
  svmDense: 2,
};

export function fitBlend(choices: readonly Choice[]): Blend {
  const weights = fitLogit(
    choices,
    OPINIONS.map((name) => PRIOR_BLEND[name]),
    OPINIONS.map((name) => PULL[name]),
  );
  return Object.fromEntries(OPINIONS.map((name, i) => [name, weights[i]])) as unknown as Blend;
}

/** The dense vectors that speak of a competing column, each with the opinion that it belongs to. */
export function denseOpinions(
  experts: Experts,
  taxonomy: Taxonomy,
  column: number,
): [keyof Blend, Vectors, number][] {
  const { svmVectors, meanVectors, branchVectors, columns } = experts;
  const node = columns.nodes[column];
  const parent = taxonomy.parents[node];
  return [
    ["svm", svmVectors, column],
    ["svmDense", svmVectors, column],
    ["smallGroup", svmVectors, columns.groups[2 * column]],
    ["largeGroup", svmVectors, columns.groups[2 * column + 1]],
    ["mean", meanVectors, column],
    ["branch", branchVectors, node],
    ["parent", branchVectors, parent === ROOT ? node : parent],
  ];
}

/** The same for its constants. */
export function constantOpinions(
  { svmBiases, logSizes, columns }: Experts,
  column: number,
): [keyof Blend, number][] {
  return [
    ["svm", svmBiases[column]],
    ["svmBias", svmBiases[column]],
    ["smallGroup", svmBiases[columns.groups[2 * column]]],
    ["largeGroup", svmBiases[columns.groups[2 * column + 1]]],
    ["size", logSizes[column]],
  ];
}

/** For each held-out document whose category is among its `candidates`, every opinion of each candidate. */
export function gatherOpinions(
  experts: Experts,
  taxonomy: Taxonomy,
  documents: SparseMatrix,
  labels: SparseMatrix,
  candidates: SparseMatrix,
): Choice[] {
  const { features, columns, svmWeights, centroids, likelihoods } = experts;
  const parts = new Accumulator(features.parts.columnCount);
  const margins = new Float32Array(columns.count);
  const cosines = new Float32Array(columns.count);
  const odds = new Float32Array(columns.count);
  const embedding = new Float32Array(features.dimensions);
  const choices: Choice[] = [];
  for (let document = 0; document < rowCount(documents); document++) {
    const options = labelsOf(candidates, document);
    const truth = labelsOf(labels, document);
    const right = options.findIndex((column) => truth.includes(columns.nodes[column]));
    if (right < 0) continue;

    for (const sums of [margins, cosines, odds, embedding]) sums.fill(0);
    for (let at = documents.offsets[document]; at < documents.offsets[document + 1]; at++) {
      const [row, weight] = [documents.columns[at], documents.values[at]];
      parts.addRow(features.parts, row, weight);
      addRowTo(cosines, centroids, row, weight);
      addRowTo(odds, likelihoods, row, weight);
      addVector(embedding, features.rowVectors, row, weight);
    }
    for (const part of parts.columns.subarray(0, parts.size))
      addRowTo(margins, svmWeights, part, parts.sums[part]);
    parts.clear();

    const unit = 1 / (norm(embedding) || 1);
    const opinionsOf = (column: number): Float32Array => {
      const values = new Float32Array(OPINIONS.length);
      const add = (name: keyof Blend, value: number): void => {
        values[OPINIONS.indexOf(name)] += value;
      };
      add("svm", margins[column]);
      add("smallGroup", margins[columns.groups[2 * column]]);
      add("largeGroup", margins[columns.groups[2 * column + 1]]);
      add("centroid", cosines[column]);
      add("likelihood", odds[column]);
      for (const [name, value] of constantOpinions(experts, column)) add(name, value);
      for (const [name, vectors, index] of denseOpinions(experts, taxonomy, column))
        add(name, unit * dotVector(embedding, vectors, index));
      return values;
    };
    choices.push({ options: options.map(opinionsOf), right });
  }
  return choices;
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
