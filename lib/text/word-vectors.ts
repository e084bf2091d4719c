import { withRoom } from "../arrays.js";
import { AdtopicError } from "../errors.js";
import { createVectors, MAX_DIMENSIONS, setUnitVector, type Vectors } from "../sparse/int8-vectors.js";
import { ANALYZERS, normalize } from "./analyzer.js";
import { packTexts, type TextBatch } from "./text-batch.js";

/** Unit vectors for words, commonest word first. */
export interface WordVectors {
  readonly words: TextBatch;
  readonly dimensions: number;
  readonly vectors: Vectors;
}

/** How many words to keep. Vector files are sorted by frequency, and rarer words add size but little accuracy. */
export const VECTOR_WORDS = 100_000;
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

  // A short list is not centred: its mean is part of what tells its words apart.
  const mean = new Float32Array(dimensions);
  for (let at = 0; words.size >= WORDS_IN_MEAN && at < WORDS_IN_MEAN * dimensions; at++)
    mean[at % dimensions] += values[at] / WORDS_IN_MEAN;
  const vectors = createVectors(words.size, dimensions);
  for (let word = 0; word < words.size; word++) {
    setUnitVector(
      vectors,
      word,
      mean.map((shared, d) => values[word * dimensions + d] - shared),
    );
  }
  return { words: packTexts([...words]), dimensions, vectors };
}
