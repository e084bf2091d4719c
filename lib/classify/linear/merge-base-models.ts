import { sharedArray } from "../../arrays.js";
import { optionsOf } from "../../engine/choose.js";
import type { Reranking } from "../../engine/engine.js";
import { rowCount, type SparseMatrix, stack } from "../../sparse/csr.js";
import { addVector, createVectors, paddedDimensions, setVector } from "../../sparse/int8-vectors.js";
import { pack } from "../../sparse/packed-csr.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import { termCount } from "../../text/vocabulary.js";
import type { FittedModel } from "../method.js";
import { nearestColumns } from "../training/nearest-columns.js";
import type { TrainingContext } from "../training/trainer.js";
import type { BaseModels } from "./base-models/base-models.js";
import { groupsForEngine } from "./classes-and-groups.js";
import { mergeExpansions, mergeRows } from "./merge-rows.js";
import type { LinearWeights } from "./scorer.js";
import { TUNING_LIMITS } from "./search-limits.js";
import { constantMetaFeatures, denseMetaFeatures, type StackingWeights } from "./stacking.js";

/** A merged model before its weights are quantised. `rows` is row × column, and `nodes` has each class's node. */
export interface UnpackedModel {
  readonly nodes: Uint32Array;
  readonly rows: SparseMatrix;
  readonly reranking: Reranking;
}

/**
 * A weighted sum of linear models is linear, so the stack merges into one sparse matrix, and one dense vector and
 * bias for each class. Given `only`, it merges just the rows that those documents or query expansion can read.
 */
export async function mergeBaseModels(
  models: BaseModels,
  stacking: StackingWeights,
  context: TrainingContext,
  only?: SparseMatrix,
): Promise<FittedModel<LinearWeights>> {
  return packModel(await mergeUnpacked(models, stacking, context, only), models);
}

const CANDIDATES = 24;

/** Document × its best classes under some stacking weights. The meta-learner's softmax is over these alone. */
export async function findCandidates(
  models: BaseModels,
  stacking: StackingWeights,
  documents: SparseMatrix,
  context: TrainingContext,
): Promise<SparseMatrix> {
  const { index } = (await mergeBaseModels(models, stacking, context, documents)).weights;
  return nearestColumns({ engine: optionsOf(context.engine), index, documents, top: CANDIDATES });
}

export async function mergeUnpacked(
  models: BaseModels,
  stacking: StackingWeights,
  context: TrainingContext,
  only?: SparseMatrix,
): Promise<UnpackedModel> {
  const { features, columns, vocabulary, svmWeights, centroids, naiveBayes } = models;
  const { featureMap, associations, gramStart } = features;
  const terms = termCount(vocabulary);
  const embeddingOnly = { from: vocabulary.subwords?.trainedTerms ?? terms, to: terms };
  const wanted = only && rowsReadBy(only, associations);
  const sparseModels = { svmWeights, centroids, naiveBayes, columns, featureMap };
  const input = { ...sparseModels, stacking, embeddingOnly, gramStart, wanted };
  const slices = await context.workers.overSlices(mergeRows, input, rowCount(featureMap), (done) =>
    context.onProgress("merging the base models", done),
  );
  return {
    nodes: columns.nodes,
    rows: stack(slices),
    reranking: reranking(models, stacking, context.taxonomy),
  };
}

/** Adds the expansion rows, and quantises. */
export function packModel(
  { nodes, rows, reranking }: UnpackedModel,
  { features, vocabulary, fieldWeights }: Pick<BaseModels, "features" | "vocabulary" | "fieldWeights">,
): FittedModel<LinearWeights> {
  const { associations, expansionRows, advertiserStart } = features;
  const terms = termCount(vocabulary);
  const expansions =
    associations && expansionRows
      ? [mergeExpansions(rows, nodes.length, associations, expansionRows.topN)]
      : [];
  const matrix = pack(
    sliceRows(rows, 0, terms),
    ...expansions,
    sliceRows(rows, advertiserStart, rowCount(rows)),
  );
  return {
    method: "auto",
    vocabulary,
    fieldWeights,
    associations,
    weights: { nodes, index: { matrix, reranking }, expansionRows, searchLimits: TUNING_LIMITS },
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

/** The merged model's dense vectors and biases. */
function reranking(models: BaseModels, stacking: StackingWeights, taxonomy: Taxonomy): Reranking {
  const { columns, features } = models;
  const classCount = columns.nodes.length;
  const dimensions = paddedDimensions(features.dimensions);
  const columnVectors = createVectors(classCount, dimensions);
  const biases = sharedArray(Float32Array, classCount);
  const sum = new Float32Array(features.dimensions);
  for (let column = 0; column < classCount; column++) {
    sum.fill(0);
    for (const [name, vectors, index] of denseMetaFeatures(models, taxonomy, column))
      addVector(sum, vectors, index, stacking[name]);
    setVector(columnVectors, column, sum);
    for (const [name, value] of constantMetaFeatures(models, column))
      biases[column] += stacking[name] * value;
  }
  return {
    dimensions,
    rowVectors: features.rowVectors,
    columnVectors,
    biases,
    groups: groupsForEngine(columns),
  };
}
