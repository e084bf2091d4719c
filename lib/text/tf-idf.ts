import { sharedCopy } from "../arrays.js";
import { MatrixBuilder, type SparseMatrix } from "../sparse/csr.js";
import { Queries } from "../sparse/queries.js";
import type { Lexicon } from "./lexicon.js";
import type { TextBatch } from "./text-batch.js";
import { type FieldWeights, Vectorizer } from "./vectorizer.js";
import { createTokenizer, type Vocabulary } from "./vocabulary.js";

/** A term's weight, from how many of the documents hold it. */
type Idf = (frequency: number, documents: number) => number;

const plainIdf: Idf = (frequency, documents) => Math.log(documents / Math.max(1, frequency));

/** The lexicon's vocabulary, with each term weighted by its idf in `texts`. Its arrays are shared memory. */
export function fitTfIdf(lexicon: Lexicon, texts: TextBatch, idf: Idf = plainIdf): Vocabulary {
  const vocabulary = lexicon.finish();
  const weights = Float32Array.from(documentFrequencies(vocabulary, texts), (frequency) =>
    idf(frequency, texts.ends.length),
  );
  return { ...vocabulary, weights: sharedCopy(weights) };
}

/** Every text's unit vector, as a row. */
export function documentVectors(
  vocabulary: Vocabulary,
  texts: TextBatch,
  fieldWeights?: FieldWeights,
): SparseMatrix {
  const vectorizer = new Vectorizer(vocabulary, fieldWeights);
  const query = new Queries();
  const builder = new MatrixBuilder();
  for (let text = 0; text < texts.ends.length; text++) {
    query.clear();
    vectorizer.append(texts, text, query);
    for (let at = 0; at < query.size; at++)
      if (query.weights[at] !== 0) builder.add(query.rows[at], query.weights[at]);
    builder.endRow();
  }
  return builder.finish(vocabulary.weights.length);
}

/** How many of the texts hold each term. */
function documentFrequencies(vocabulary: Vocabulary, texts: TextBatch): Uint32Array {
  const tokenizer = createTokenizer(vocabulary);
  const frequencies = new Uint32Array(vocabulary.weights.length);
  const lastText = new Int32Array(frequencies.length).fill(-1);
  for (let text = 0; text < texts.ends.length; text++) {
    const count = tokenizer.scan(texts, text);
    for (let i = 0; i < count; i++) {
      const term = tokenizer.tokens[i];
      if (term < 0 || lastText[term] === text) continue;
      lastText[term] = text;
      frequencies[term]++;
    }
  }
  return frequencies;
}
