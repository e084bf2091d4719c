// Which starter topics are like which categories of another taxonomy.
import { range, sumOf } from "../../arrays.js";
import { centroidIndex } from "../../classify/linear/base-models/hard-negatives.js";
import { namesOf } from "../../classify/linear/examples.js";
import { meanEmbeddings } from "../../classify/linear/features/embeddings.js";
import { idfWeighted } from "../../classify/linear/features/features.js";
import { DEFAULT_FIELD_WEIGHTS } from "../../classify/linear/features/field-weights.js";
import { centroids } from "../../classify/training/centroids.js";
import { labelMatrix } from "../../classify/training/corpus.js";
import { nearestColumns } from "../../classify/training/nearest-columns.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { optionsOf } from "../../engine/choose.js";
import { Accumulator } from "../../sparse/accumulator.js";
import { MatrixBuilder, rowCount, type SparseMatrix, transpose } from "../../sparse/csr.js";
import type { Vectors } from "../../sparse/int8-vectors.js";
import { documentVectors } from "../../text/tf-idf.js";
import type { TopicSums } from "./topic-sums.js";
import { nodesByIabId } from "./topics.js";

/** Refitted by bench/fit/zero-shot.ts. */
export const MATCHING = {
  /** A similarity is the cosine of a path's embedding with a topic's, plus this times that of their tf-idf vectors. */
  tfIdf: 0.2,
  /** The inverse temperatures of the softmax over a category's topics, and of that over a topic's categories. */
  overTopics: 20,
  overCategories: 15,
  /** The similarity of "none of them", which a topic's categories compete with. */
  none: 0.45,
};
/** Added where a category has a topic's IAB id, which outweighs any cosine. */
const CODE_BONUS = 1;
const MIN_SHARE = 0.02;
/** Categories × the topics that each is compared with. */
const MAX_PAIRS = 1_000_000;
const MIN_TOPICS = 16;

export interface TopicMatches {
  /** Category × topic. In the first, each category's shares sum to at most 1. In the second, each topic's do. */
  readonly nearest: SparseMatrix;
  readonly assigned: SparseMatrix;
  /** Each category's path, as a tf-idf vector and as a unit embedding. */
  readonly names: SparseMatrix;
  readonly paths: Vectors;
}

export function matchTopics(starter: TopicSums, context: TrainingContext): TopicMatches {
  const { features, topics, sums } = starter;
  const { taxonomy } = context;
  const texts = namesOf(taxonomy, range(taxonomy.size));
  const documents = documentVectors(idfWeighted(features, 1), texts, DEFAULT_FIELD_WEIGHTS);
  const each = labelMatrix(
    topics.map((_, topic) => [topic]),
    topics.length,
  );
  const index = centroidIndex(
    transpose(centroids(sums, each, topics.keys())),
    starter.embeddings,
    features,
    1 / MATCHING.tfIdf,
  );
  const top = Math.min(topics.length, Math.max(MIN_TOPICS, Math.floor(MAX_PAIRS / taxonomy.size)));
  const found = nearestColumns({ engine: optionsOf(context.engine), index, documents, top });
  // With no word vectors, the tf-idf cosine is all there is, and it runs lower.
  const scale = features.dimensions > 0 ? MATCHING.tfIdf : 2;
  const coded = transpose(
    labelMatrix(
      nodesByIabId(topics, taxonomy).map((nodes) => nodes ?? []),
      taxonomy.size,
    ),
  );

  const sum = new Accumulator(topics.length);
  const builder = new MatrixBuilder();
  for (let node = 0; node < taxonomy.size; node++) {
    sum.addRow(found, node, scale);
    sum.addRow(coded, node, CODE_BONUS);
    sum.drainInto(builder);
  }
  const similarities = builder.finish(topics.length);
  return {
    nearest: softmaxOfRows(similarities, MATCHING.overTopics, Number.NEGATIVE_INFINITY),
    assigned: transpose(softmaxOfRows(transpose(similarities), MATCHING.overCategories, MATCHING.none)),
    names: documents,
    paths: meanEmbeddings(documents, features.rowVectors, features.dimensions),
  };
}

/** Each row's softmax, in which one more score, `rest`, takes a share. Small shares and scores of 0 are dropped. */
function softmaxOfRows(matrix: SparseMatrix, inverseTemperature: number, rest: number): SparseMatrix {
  const { offsets, columns, values } = matrix;
  const builder = new MatrixBuilder();
  for (let row = 0; row < rowCount(matrix); row++) {
    const odds = Array.from(values.subarray(offsets[row], offsets[row + 1]), (value) =>
      Math.exp(inverseTemperature * value),
    );
    const total = Math.exp(inverseTemperature * rest) + sumOf(odds, (value) => value);
    odds.forEach((value, i) => {
      if (value > 1 && value >= MIN_SHARE * total) builder.add(columns[offsets[row] + i], value / total);
    });
    builder.endRow();
  }
  return builder.finish(matrix.columnCount);
}
