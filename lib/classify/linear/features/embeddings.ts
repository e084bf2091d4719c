import { type ExpansionRows, forEachShare } from "../../../associations/expansion.js";
import { MatrixBuilder, rowCount, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import {
  addVector,
  createVectors,
  norm,
  paddedDimensions,
  setUnitVector,
  setVector,
  sumVectors,
  type Vectors,
} from "../../../sparse/int8-vectors.js";
import type { Lexicon } from "../../../text/lexicon.js";
import { textAt } from "../../../text/text-batch.js";
import type { WordVectors } from "../../../text/word-vectors.js";

/** `weights` × `vectors`, with each row scaled to unit length. The result is cut or zero-padded to `count` rows. */
export function meanEmbeddings(
  weights: SparseMatrix,
  vectors: Vectors,
  dimensions: number,
  count: number = rowCount(weights),
): Vectors {
  const means = createVectors(count, paddedDimensions(dimensions));
  const sum = new Float32Array(dimensions);
  for (let row = 0; row < Math.min(count, rowCount(weights)); row++) {
    sumRow(sum, weights, row, vectors);
    setUnitVector(means, row, sum);
  }
  return means;
}

/** Sets `sum` to one row of `weights` × `vectors`, and returns the row's total weight. */
function sumRow(sum: Float32Array, weights: SparseMatrix, row: number, vectors: Vectors): number {
  const { offsets, columns, values } = weights;
  sumVectors(sum, vectors, columns, values, offsets[row], offsets[row + 1]);
  return values.subarray(offsets[row], offsets[row + 1]).reduce((total, weight) => total + weight, 0);
}

interface TermVectors {
  /** Each term's estimated df / N in general text, by Zipf's law: Σ 10 / (rank + 20) over its words, at most 1. */
  readonly backgroundShares: readonly number[];
  /** The vectors of the first `count` rows: the terms, then the rows that hold their precomputed query expansions. */
  finishVectors(count: number, associations?: SparseMatrix, expansionRows?: ExpansionRows): Vectors;
}

/** Appends the words that have vectors to a lexicon. Those that no document holds become embedding-only terms. */
export function addWordVectors(wordVectors: WordVectors | undefined, lexicon: Lexicon): TermVectors {
  if (!wordVectors) return { backgroundShares: [], finishVectors: () => createVectors(0, 0) };
  const { words, vectors, dimensions, keepsLengths } = wordVectors;
  const termsOfWords = new MatrixBuilder();
  const backgroundShares = lexicon.terms.map(() => 0);
  for (let word = 0; word < words.ends.length; word++) {
    const normalised = lexicon.analyzer.words(textAt(words, word));
    const term = normalised.length === 1 ? lexicon.add(normalised[0]) : -1;
    if (term >= 0) {
      // A stem's vector is the mean of its words', weighted towards the commoner ones.
      termsOfWords.add(term, 1 / Math.sqrt(word + 100));
      backgroundShares[term] = Math.min(1, (backgroundShares[term] ?? 0) + 10 / (word + 20));
    }
    termsOfWords.endRow();
  }

  const finishVectors: TermVectors["finishVectors"] = (count, associations, expansionRows) => {
    const wordsOfTerms = transpose(termsOfWords.finish(lexicon.terms.length));
    const rowVectors = createVectors(count, paddedDimensions(dimensions));
    const sum = new Float32Array(dimensions);
    for (let term = 0; term < rowCount(wordsOfTerms); term++) {
      const total = sumRow(sum, wordsOfTerms, term, vectors);
      setVector(rowVectors, term, sum, 1 / (keepsLengths ? total : norm(sum)));
    }
    expansionRows?.rows.forEach((row, term) => {
      if (row === 0 || !associations) return;
      sum.fill(0);
      forEachShare(associations, term, expansionRows.topN, (other, share) =>
        addVector(sum, rowVectors, other, share),
      );
      setVector(rowVectors, row, sum);
    });
    return rowVectors;
  };
  return { backgroundShares, finishVectors };
}
