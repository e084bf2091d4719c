import { MatrixBuilder, type SparseMatrix } from "../sparse/csr.js";
import { Queries } from "../sparse/queries.js";
import type { TextBatch } from "./text-batch.js";
import { type Emphasis, Vectorizer } from "./vectorizer.js";
import { createTokenizer, type Vocabulary } from "./vocabulary.js";

/** Every text's unit vector, as a row. */
export function documentVectors(vocabulary: Vocabulary, texts: TextBatch, emphasis?: Emphasis): SparseMatrix {
  const vectorizer = new Vectorizer(vocabulary, emphasis);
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
export function documentFrequencies(vocabulary: Vocabulary, texts: TextBatch): Uint32Array {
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
