import { range, sharedArray, sharedCopy } from "../../arrays.js";
import { keepLargest } from "../../engine/accumulator.js";
import { optionsOf } from "../../engine/choose.js";
import type { Index } from "../../engine/engine.js";
import { MatrixBuilder, rowLength, type SparseMatrix, transpose } from "../../engine/matrix.js";
import { pack } from "../../engine/packed-matrix.js";
import { createVectors, paddedDimensions, type Vectors } from "../../engine/vectors.js";
import { Random } from "../../random.js";
import { ROOT, type Taxonomy } from "../../taxonomy/taxonomy.js";
import { documentVectors } from "../../text/document-vectors.js";
import type { Emphasis } from "../../text/vectorizer.js";
import type { Vocabulary } from "../../text/vocabulary.js";
import { centroids } from "../centroid/centroids.js";
import type { TrainingContext } from "../method.js";
import type { Columns } from "./columns.js";
import { type Examples, withGroups } from "./examples.js";
import { type Features, weighRows } from "./features.js";
import { NEAREST_COLUMNS } from "./rivals.js";
import { TRAIN_COLUMNS } from "./svms.js";
import { mixVectors } from "./term-vectors.js";

/** The settings that training depends on. */
export interface Recipe {
  readonly emphasis: Emphasis;
  readonly idfPower: number;
  /** The SVMs' C. */
  readonly cost: number;
}

/** Several linear opinions of each column, trained apart. A blend of them is the model. */
export interface Experts {
  readonly features: Features;
  readonly columns: Columns;
  readonly vocabulary: Vocabulary;
  readonly emphasis: Emphasis;
  /** Row × column. */
  readonly svmWeights: SparseMatrix;
  readonly svmVectors: Vectors;
  readonly svmBiases: Float32Array;
  /** Row × competing column. */
  readonly centroids: SparseMatrix;
  /** The mean word vector of each competing column's examples, and of each node's whole branch. */
  readonly meanVectors: Vectors;
  readonly branchVectors: Vectors;
  /** The logarithm of how many examples each competing column has. */
  readonly logSizes: Float32Array;
}

/** A term that more categories than this use tells little about the rest. */
export const MOST_CENTROID_POSTINGS = 256;
/** Each example is a rival of the categories nearest to it, which keeps training linear in the corpus. */
const MOST_RIVALS = 40;
const FEWEST_RIVALS = 10;
/** A large corpus has fewer for each example, to keep the entries of all rivals within this. */
const RIVAL_BUDGET = 15_000_000;

export async function trainExperts(
  examples: Examples,
  { emphasis, idfPower, cost }: Recipe,
  context: TrainingContext,
): Promise<Experts> {
  const { texts, labels, columns, features } = examples;
  const { parts, dimensions, rowVectors } = features;
  const { workers, onProgress } = context;
  const competing = columns.nodes.length;

  onProgress("finding rivals");
  const vocabulary = weighRows(features, idfPower);
  const documents = documentVectors(vocabulary, texts, emphasis);
  const embeddings = mixVectors(documents, rowVectors, dimensions);
  const members = transpose(withGroups(labels, columns));
  const centroidRows = keepLargest(
    transpose(centroids(documents, members, range(competing))),
    MOST_CENTROID_POSTINGS,
  );
  const meanVectors = mixVectors(members, embeddings, dimensions, competing);
  const top = Math.max(
    FEWEST_RIVALS,
    Math.min(MOST_RIVALS, Math.round(RIVAL_BUDGET / documents.columns.length)),
  );
  const search = {
    engine: optionsOf(context.engine),
    index: centroidIndex(centroidRows, meanVectors, features),
    documents,
    top,
  };
  const nearest = await workers.overSlices(NEAREST_COLUMNS, search, texts.ends.length);
  const rivals = transpose(...nearest.map((part) => withGroups(part, columns)));

  // Shuffled, so that the few large columns do not fall to one thread.
  const order = new Random(0).shuffle(sharedCopy(Uint32Array.from(range(columns.count))));
  const vectors = createVectors(columns.count, paddedDimensions(dimensions));
  const biases = sharedArray(Float32Array, columns.count);
  const squares = sharedArray(Float32Array, texts.ends.length);
  const input = {
    documents,
    parts,
    dimensions,
    embeddings,
    members,
    rivals,
    order,
    cost,
    squares,
    vectors,
    biases,
  };
  const svmWeights = transpose(
    ...(await workers.overSlices(TRAIN_COLUMNS, input, columns.count, (done) =>
      onProgress("training", done),
    )),
  );
  for (let at = 0; at < svmWeights.columns.length; at++)
    svmWeights.columns[at] = order[svmWeights.columns[at]];

  return {
    features,
    columns,
    vocabulary,
    emphasis,
    svmWeights,
    svmVectors: vectors,
    svmBiases: biases,
    centroids: centroidRows,
    meanVectors,
    branchVectors: mixVectors(transpose(ancestry(context.taxonomy, columns.nodes)), meanVectors, dimensions),
    logSizes: Float32Array.from(columns.nodes, (_, column) => Math.log(rowLength(members, column))),
  };
}

/** Ranks the competing columns by their sparse and dense centroids alone. */
function centroidIndex(
  centroidRows: SparseMatrix,
  meanVectors: Vectors,
  { dimensions, rowVectors }: Features,
): Index {
  const { columnCount } = centroidRows;
  return {
    // The extra column is an empty group for all to lie in.
    matrix: pack({ ...centroidRows, columnCount: columnCount + 1 }),
    refinement: {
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
