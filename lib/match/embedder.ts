import type { Classifier } from "../classify/classifier.js";
import type { LinearWeights } from "../classify/linear/scorer.js";
import { lengthOf, norm, sumVectors, type Vectors } from "../sparse/int8-vectors.js";
import { Queries } from "../sparse/queries.js";
import type { TextBatch } from "../text/text-batch.js";
import type { Vectorizer } from "../text/vectorizer.js";

/** A byte each for every ad, so longer vectors are cut to this. */
const MAX_DIMENSIONS = 128;
const SAMPLE_SIZE = 32;
/** More than rounding to int8 can change a unit vector's length by. */
const LENGTH_TOLERANCE = 0.1;

/** Embeds a text as the tf-idf-weighted sum of its words' vectors. */
export class Embedder {
  /** Of the latest text: a unit vector, or zero if none of its words has a vector. */
  readonly embedding: Float32Array;
  private readonly query = new Queries();

  constructor(
    private readonly vectorizer: Vectorizer,
    private readonly vectors: Vectors,
    dimensions: number,
  ) {
    this.embedding = new Float32Array(Math.min(dimensions, MAX_DIMENSIONS));
  }

  embed(texts: TextBatch, index: number): Float32Array {
    const { embedding, query } = this;
    query.clear();
    this.vectorizer.append(texts, index, query);
    sumVectors(embedding, this.vectors, query.rows, query.weights, 0, query.size);
    const scale = 1 / (norm(embedding) || 1);
    for (let d = 0; d < embedding.length; d++) embedding[d] *= scale;
    return embedding;
  }
}

/**
 * Undefined unless the model's vectors have kept their lengths, without which a sum is no sentence embedding.
 * A model trained on many documents has unit vectors, and matches better by its categories alone.
 */
export function embedderOf({ data, vectorizer }: Classifier): Embedder | undefined {
  if (data.method !== "auto") return undefined;
  const { rowVectors, dimensions } = (data.weights as LinearWeights).index.reranking;
  for (let row = 0, seen = 0; row < rowVectors.scales.length && seen < SAMPLE_SIZE; row++) {
    const length = lengthOf(rowVectors, row);
    if (length === 0) continue;
    if (Math.abs(length - 1) > LENGTH_TOLERANCE) return new Embedder(vectorizer, rowVectors, dimensions);
    seen++;
  }
  return undefined;
}
