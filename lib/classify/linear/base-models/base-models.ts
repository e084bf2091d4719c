import { MatrixBuilder, rowLength, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import type { Vectors } from "../../../sparse/int8-vectors.js";
import { ROOT, type Taxonomy } from "../../../taxonomy/taxonomy.js";
import { documentVectors } from "../../../text/tf-idf.js";
import type { FieldWeights } from "../../../text/vectorizer.js";
import type { Vocabulary } from "../../../text/vocabulary.js";
import type { Corpus } from "../../training/corpus.js";
import type { TrainingContext } from "../../training/trainer.js";
import { type Columns, withGroups } from "../classes-and-groups.js";
import { type Examples, labelExamples } from "../examples.js";
import { meanEmbeddings } from "../features/embeddings.js";
import type { Features } from "../features/features.js";
import { type TermWeighting, weighTerms } from "../features/term-weights.js";
import { type CentroidsAndBayes, fitCentroidsAndBayes } from "./centroids-and-bayes.js";
import { centroidIndex, mineHardNegatives } from "./hard-negatives.js";
import { type Svms, trainSvms } from "./one-vs-rest.js";

export interface Hyperparameters extends TermWeighting {
  readonly fieldWeights: FieldWeights;
  /** The SVMs' C. */
  readonly cost: number;
}

/** What the base models share: how a text becomes a vector, and what is scored. */
interface Representation {
  readonly features: Features;
  readonly columns: Columns;
  readonly vocabulary: Vocabulary;
  readonly fieldWeights: FieldWeights;
}

/** The base models that have a closed form, each a mean over a class's examples. */
interface ClassMeans extends CentroidsAndBayes {
  /** The unit mean embedding of each class's examples. It only finds hard negatives, and is not stacked. */
  readonly classEmbeddings: Vectors;
  /** For each node, the unit mean of its subtree's class embeddings, weighted by `subtreeWeights`. */
  readonly subtreeEmbeddings: Vectors;
  /** ln(the number of examples) of each class. */
  readonly logPriors: Float32Array;
}

/** Linear models of the same classes, trained independently. ../stacking.ts weighs their scores. */
export interface BaseModels extends Representation, ClassMeans, Svms {}

export async function trainBaseModels(
  examples: Examples,
  hyperparameters: Hyperparameters,
  context: TrainingContext,
): Promise<BaseModels> {
  const { columns, features } = examples;
  const { fieldWeights, cost } = hyperparameters;
  const { featureMap, dimensions } = features;
  const representation = {
    features,
    columns,
    fieldWeights,
    vocabulary: weighTerms(examples, hyperparameters),
  };
  const vectorized = vectorize(representation, examples);
  const means = fitClassMeans(representation, vectorized, context);
  const index = centroidIndex(means.centroids, means.classEmbeddings, features);
  const hardNegatives = await mineHardNegatives(vectorized.documents, index, columns, context);
  const svms = await trainSvms({ ...vectorized, featureMap, dimensions, hardNegatives, cost }, context);
  return { ...representation, ...means, ...svms };
}

/** A partial refit on a slightly larger corpus: the class means are fitted again, and the vocabulary and SVMs kept. */
export function refitClassMeans(models: BaseModels, corpus: Corpus, context: TrainingContext): BaseModels {
  const vectorized = vectorize(models, labelExamples(corpus, models.columns, context.taxonomy));
  return { ...models, ...fitClassMeans(models, vectorized, context) };
}

interface Vectorized {
  /** Each example's unit tf-idf vector, and its unit embedding. */
  readonly documents: SparseMatrix;
  readonly embeddings: Vectors;
  /** Class or group × its examples. */
  readonly members: SparseMatrix;
}

function vectorize(
  { features, columns, vocabulary, fieldWeights }: Representation,
  { texts, labels }: Corpus,
): Vectorized {
  const documents = documentVectors(vocabulary, texts, fieldWeights);
  const embeddings = meanEmbeddings(documents, features.rowVectors, features.dimensions);
  return { documents, embeddings, members: transpose(withGroups(labels, columns)) };
}

function fitClassMeans(
  { features: { dimensions }, columns: { nodes } }: Representation,
  { documents, embeddings, members }: Vectorized,
  { taxonomy, onProgress }: TrainingContext,
): ClassMeans {
  onProgress("finding centroids");
  const classEmbeddings = meanEmbeddings(members, embeddings, dimensions, nodes.length);
  return {
    ...fitCentroidsAndBayes(documents, members, nodes.length),
    classEmbeddings,
    subtreeEmbeddings: meanEmbeddings(subtreeWeights(taxonomy, nodes), classEmbeddings, dimensions),
    logPriors: Float32Array.from(nodes, (_, column) => Math.log(rowLength(members, column))),
  };
}

/** Node × the classes in its subtree, each weighted 2^−(levels below the node). */
function subtreeWeights({ parents, size }: Taxonomy, nodes: Uint32Array): SparseMatrix {
  const builder = new MatrixBuilder();
  for (const start of nodes) {
    for (let node = start, weight = 1; node !== ROOT; node = parents[node], weight /= 2)
      builder.add(node, weight);
    builder.endRow();
  }
  return transpose(builder.finish(size));
}
