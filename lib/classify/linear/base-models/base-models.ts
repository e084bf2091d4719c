import { sharedArray, sharedCopy } from "../../../arrays.js";
import type { Index } from "../../../engine/engine.js";
import { keepLargest } from "../../../sparse/accumulator.js";
import { MatrixBuilder, rowLength, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import { paddedDimensions, type Vectors } from "../../../sparse/int8-vectors.js";
import { pack } from "../../../sparse/packed-csr.js";
import { ROOT, type Taxonomy } from "../../../taxonomy/taxonomy.js";
import type { TextBatch } from "../../../text/text-batch.js";
import { documentVectors } from "../../../text/tf-idf.js";
import type { FieldWeights } from "../../../text/vectorizer.js";
import type { Vocabulary } from "../../../text/vocabulary.js";
import type { Corpus } from "../../training/corpus.js";
import type { TrainingContext } from "../../training/trainer.js";
import { type Columns, withGroups } from "../columns.js";
import { type Examples, labelExamples } from "../examples.js";
import { type Features, weighRows } from "../features/features.js";
import { mixVectors } from "../features/term-vectors.js";
import { focusOfRows } from "../features/term-weights.js";
import { findRivals } from "./hard-negatives.js";
import { type Svms, trainSvms } from "./one-vs-rest.js";
import { type WordProfiles, wordProfiles } from "./word-profiles.js";

/** The settings that training depends on. */
export interface Recipe {
  readonly fieldWeights: FieldWeights;
  readonly idfPower: number;
  /** Rows also weigh their focus to this power. */
  readonly focusPower: number;
  /** The SVMs' C. */
  readonly cost: number;
}

/** Several linear opinions of each column, trained apart. A blend of them is the model. */
export interface Experts extends Svms, WordProfiles {
  readonly features: Features;
  readonly columns: Columns;
  readonly vocabulary: Vocabulary;
  readonly fieldWeights: FieldWeights;
  /** The mean word vector of each competing column's examples, and of each node's whole branch. */
  readonly meanVectors: Vectors;
  readonly branchVectors: Vectors;
  /** The logarithm of how many examples each competing column has. */
  readonly logSizes: Float32Array;
}

/** Finding rivals reads few postings of a term, as every example is searched for. */
const MAX_RIVAL_POSTINGS = 64;

/** The experts that are means over the examples, and the vectors that they were made from. */
interface Averages {
  readonly documents: SparseMatrix;
  readonly embeddings: Vectors;
  readonly experts: Omit<Experts, keyof Svms>;
}

type Basis = Pick<Experts, "features" | "columns" | "vocabulary" | "fieldWeights">;

export async function trainExperts(
  { texts, labels, columns, features }: Examples,
  recipe: Recipe,
  context: TrainingContext,
): Promise<Experts> {
  const { parts, dimensions } = features;
  const { fieldWeights, cost } = recipe;
  const members = transpose(withGroups(labels, columns));
  const vocabulary = weighFor(recipe, features, texts, members, columns.nodes.length);
  const { documents, embeddings, experts } = average(
    { features, columns, vocabulary, fieldWeights },
    texts,
    members,
    context,
  );
  const index = centroidIndex(experts.centroids, experts.meanVectors, features);
  const rivals = await findRivals(documents, index, columns, context);
  return {
    ...experts,
    ...(await trainSvms({ documents, parts, dimensions, embeddings, members, rivals, cost }, context)),
  };
}

/** Takes the averages again over a slightly larger corpus, and keeps the vocabulary and the SVMs. */
export function topUpExperts(trained: Basis & Svms, corpus: Corpus, context: TrainingContext): Experts {
  const { texts, labels } = labelExamples(corpus, trained.columns, context.taxonomy);
  return {
    ...trained,
    ...average(trained, texts, transpose(withGroups(labels, trained.columns)), context).experts,
  };
}

function average(
  { features, columns, vocabulary, fieldWeights }: Basis,
  texts: TextBatch,
  members: SparseMatrix,
  context: TrainingContext,
): Averages {
  context.onProgress("finding centroids");
  const { dimensions, rowVectors } = features;
  const competing = columns.nodes.length;
  const documents = documentVectors(vocabulary, texts, fieldWeights);
  const embeddings = mixVectors(documents, rowVectors, dimensions);
  const meanVectors = mixVectors(members, embeddings, dimensions, competing);
  const experts = {
    features,
    columns,
    vocabulary,
    fieldWeights,
    ...wordProfiles(documents, members, competing),
    meanVectors,
    branchVectors: mixVectors(transpose(ancestry(context.taxonomy, columns.nodes)), meanVectors, dimensions),
    logSizes: Float32Array.from(columns.nodes, (_, column) => Math.log(rowLength(members, column))),
  };
  return { documents, embeddings, experts };
}

function weighFor(
  { idfPower, focusPower }: Recipe,
  features: Features,
  texts: TextBatch,
  members: SparseMatrix,
  competing: number,
): Vocabulary {
  const vocabulary = weighRows(features, idfPower);
  if (focusPower === 0) return vocabulary;
  const focus = focusOfRows(documentVectors(vocabulary, texts), members, competing);
  return {
    ...vocabulary,
    weights: vocabulary.weights.map((weight, row) => weight * focus[row] ** focusPower),
  };
}

/** Ranks the competing columns by their sparse and dense centroids alone. */
export function centroidIndex(
  centroidRows: SparseMatrix,
  meanVectors: Vectors,
  { dimensions, rowVectors }: Features,
): Index {
  const { columnCount } = centroidRows;
  return {
    // The extra column is an empty group for all to lie in.
    matrix: pack({ ...keepLargest(centroidRows, MAX_RIVAL_POSTINGS), columnCount: columnCount + 1 }),
    reranking: {
      dimensions: paddedDimensions(dimensions),
      rowVectors,
      columnVectors: {
        cells: meanVectors.cells,
        scales: sharedCopy(meanVectors.scales.map((scale) => scale / 2)),
      },
      biases: sharedArray(Float32Array, columnCount),
      groups: sharedArray(Uint32Array, 2 * columnCount),
    },
  };
}

/** Competing column × its node and that node's ancestors, each at half the weight of the one below. */
function ancestry({ parents, size }: Taxonomy, nodes: Uint32Array): SparseMatrix {
  const builder = new MatrixBuilder();
  for (const start of nodes) {
    for (let node = start, weight = 1; node !== ROOT; node = parents[node], weight /= 2)
      builder.add(node, weight);
    builder.endRow();
  }
  return builder.finish(size);
}
