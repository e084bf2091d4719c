import { sharedArray } from "../../arrays.js";
import type { Reranking } from "../../engine/engine.js";
import { rowCount, type SparseMatrix, stack } from "../../sparse/csr.js";
import { addVector, createVectors, paddedDimensions, setVector } from "../../sparse/int8-vectors.js";
import { pack } from "../../sparse/packed-csr.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import { termCount } from "../../text/vocabulary.js";
import type { Fit } from "../method.js";
import type { TrainingContext } from "../training/trainer.js";
import type { Experts } from "./base-models/base-models.js";
import { foldExpansions, foldRows, type Pruning } from "./merge-rows.js";
import type { LinearWeights } from "./scorer.js";
import { BROAD_SHORTLIST } from "./search-limits.js";
import { type Blend, constantOpinions, denseOpinions } from "./stacking.js";

/** A model before it is packed: row × column, and the category of each column that competes. */
export interface Scores {
  readonly nodes: Uint32Array;
  readonly rows: SparseMatrix;
  readonly reranking: Reranking;
}

/**
 * Folds the blended experts into one matrix, and one vector and bias for each category. A model that is `only`
 * for some documents gets just the rows that they and their expansions read.
 */
export async function assemble(
  experts: Experts,
  blend: Blend,
  context: TrainingContext,
  only?: SparseMatrix,
): Promise<Fit<LinearWeights>> {
  return packScores(await foldScores(experts, blend, context, { only }), experts);
}

export async function foldScores(
  experts: Experts,
  blend: Blend,
  context: TrainingContext,
  { only, pruning }: { readonly only?: SparseMatrix; readonly pruning?: Pruning },
): Promise<Scores> {
  const { features, columns, vocabulary, svmWeights, centroids } = experts;
  const { parts, associations } = features;
  // The extra column stays empty, for a category whose group is itself or is already counted.
  const columnCount = columns.count + 1;
  const terms = termCount(vocabulary);
  const hearsay = { from: vocabulary.subwords?.trainedTerms ?? terms, to: terms };
  const input = {
    parts,
    svmWeights,
    svmFactors: svmFactors(experts, blend),
    centroids,
    centroidFactor: blend.centroid,
    likelihoods: experts.likelihoods,
    likelihoodFactor: blend.likelihood,
    columnCount,
    hearsay,
    gramStart: features.gramStart,
    pruning,
    wanted: only && rowsReadBy(only, associations),
  };
  const rows = stack(
    await context.workers.overSlices(foldRows, input, rowCount(parts), (done) =>
      context.onProgress("folding", done),
    ),
  );
  return { nodes: columns.nodes, rows, reranking: reranking(experts, blend, context.taxonomy) };
}

export function packScores(
  { nodes, rows, reranking }: Scores,
  { features, vocabulary, fieldWeights }: Experts,
): Fit<LinearWeights> {
  const { associations, expansionRows, bigramStart } = features;
  const terms = termCount(vocabulary);
  const expansions =
    associations && expansionRows
      ? [foldExpansions(rows, nodes.length, associations, expansionRows.topN)]
      : [];
  const matrix = pack(sliceRows(rows, 0, terms), ...expansions, sliceRows(rows, bigramStart, rowCount(rows)));
  return {
    method: "auto",
    vocabulary,
    fieldWeights,
    associations,
    weights: { nodes, index: { matrix, reranking }, expansionRows, searchLimits: BROAD_SHORTLIST },
  };
}

function rowsReadBy(documents: SparseMatrix, associations: SparseMatrix | undefined): Uint8Array {
  const isRead = sharedArray(Uint8Array, documents.columnCount);
  for (const row of documents.columns) isRead[row] = 1;
  for (const term of associations?.columns ?? []) isRead[term] = 1;
  return isRead;
}

function sliceRows(matrix: SparseMatrix, from: number, to: number): SparseMatrix {
  return { ...matrix, offsets: matrix.offsets.subarray(from, to + 1) };
}

/** A column may be a category, a small group and a large group all at once. */
function svmFactors({ columns }: Experts, blend: Blend): Float32Array {
  const factors = sharedArray(Float32Array, columns.count).fill(blend.svm, 0, columns.nodes.length);
  [blend.smallGroup, blend.largeGroup].forEach((factor, level) => {
    for (const group of new Set(columns.groups.filter((_, at) => at % 2 === level))) factors[group] += factor;
  });
  return factors;
}

function reranking(experts: Experts, blend: Blend, taxonomy: Taxonomy): Reranking {
  const { columns, features } = experts;
  const competing = columns.nodes.length;
  const dimensions = paddedDimensions(features.dimensions);
  const columnVectors = createVectors(competing, dimensions);
  const biases = sharedArray(Float32Array, competing);
  const groups = sharedArray(Uint32Array, 2 * competing).fill(columns.count - competing);
  const sum = new Float32Array(features.dimensions);
  for (let column = 0; column < competing; column++) {
    sum.fill(0);
    for (const [name, vectors, index] of denseOpinions(experts, taxonomy, column))
      addVector(sum, vectors, index, blend[name]);
    setVector(columnVectors, column, sum);
    for (const [name, value] of constantOpinions(experts, column)) biases[column] += blend[name] * value;

    const [small, large] = columns.groups.subarray(2 * column, 2 * column + 2);
    if (small !== column) groups[2 * column] = small - competing;
    if (large !== column && large !== small) groups[2 * column + 1] = large - competing;
  }
  return { dimensions, rowVectors: features.rowVectors, columnVectors, biases, groups };
}
