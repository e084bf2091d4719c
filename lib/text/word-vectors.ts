import { withRoom } from "../arrays.js";
import { AdtopicError } from "../errors.js";
import {
  addVector,
  createVectors,
  MAX_DIMENSIONS,
  setUnitVector,
  type Vectors,
} from "../sparse/int8-vectors.js";
import { ANALYZERS, normalize } from "./analyzer.js";
import { packTexts, type TextBatch } from "./text-batch.js";

/** Vectors for words, commonest word first. */
export interface WordVectors {
  readonly words: TextBatch;
  /** How many of each vector's cells are used. */
  readonly dimensions: number;
  readonly vectors: Vectors;
  /** Whether a vector's length stands for its word's importance. Otherwise a model normalises them. */
  readonly keepsLengths?: boolean;
}

/** How many of a file's words to keep. Vector files are sorted by frequency, and rarer words add size but little accuracy. */
const VECTOR_WORDS = 100_000;
const WORDS_IN_MEAN = 20_000;

/** Keeps the first vector of each lower-cased word that is one token, mean-centred and L2-normalised. */
export async function gatherWordVectors(
  entries:
    | AsyncIterable<{ word: string; vector: ArrayLike<number> }>
    | Iterable<{ word: string; vector: ArrayLike<number> }>,
  maxWords: number = VECTOR_WORDS,
): Promise<WordVectors> {
  const words = new Set<string>();
  let values: Float32Array = new Float32Array(0);
  let dimensions = 0;
  for await (const { word, vector } of entries) {
    const plain = normalize(word.toLowerCase());
    if (words.has(plain) || ANALYZERS.plain.words(plain)[0] !== plain) continue;
    dimensions = vector.length;
    if (dimensions > MAX_DIMENSIONS) {
      throw new AdtopicError(
        "LIMIT_EXCEEDED",
        `the word vectors have ${dimensions} dimensions; the limit is ${MAX_DIMENSIONS}`,
      );
    }
    values = withRoom(values, (words.size + 1) * dimensions);
    values.set(vector, words.size * dimensions);
    if (words.add(plain).size === maxWords) break;
  }
  const read = (word: number, vector: Float32Array): void =>
    vector.set(values.subarray(word * dimensions, (word + 1) * dimensions));
  return { words: packTexts([...words]), dimensions, vectors: centre(words.size, dimensions, read) };
}

/** The first `dimensions` components of each vector, mean-centred and L2-normalised. */
export function truncate({ words, vectors }: WordVectors, dimensions: number): WordVectors {
  const read = (word: number, vector: Float32Array): void => addVector(vector.fill(0), vectors, word, 1);
  return { words, dimensions, vectors: centre(words.ends.length, dimensions, read) };
}

function centre(
  count: number,
  dimensions: number,
  read: (word: number, vector: Float32Array) => void,
): Vectors {
  const [vector, mean] = [new Float32Array(dimensions), new Float32Array(dimensions)];
  // A short list is not centred: its mean is part of what tells its words apart.
  for (let word = 0; count >= WORDS_IN_MEAN && word < WORDS_IN_MEAN; word++) {
    read(word, vector);
    for (let d = 0; d < dimensions; d++) mean[d] += vector[d] / WORDS_IN_MEAN;
  }
  const vectors = createVectors(count, dimensions);
  for (let word = 0; word < count; word++) {
    read(word, vector);
    for (let d = 0; d < dimensions; d++) vector[d] -= mean[d];
    setUnitVector(vectors, word, vector);
  }
  return vectors;
}
