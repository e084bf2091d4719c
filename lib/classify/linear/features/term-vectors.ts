import { type ExpansionRows, forEachShare } from "../../../associations/expansion.js";
import { MatrixBuilder, rowCount, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import {
  addVector,
  createVectors,
  paddedDimensions,
  setUnitVector,
  setVector,
  type Vectors,
} from "../../../sparse/int8-vectors.js";
import type { Lexicon } from "../../../text/lexicon.js";
import { textAt } from "../../../text/text-batch.js";
import type { WordVectors } from "../../../text/word-vectors.js";

/** For each row of `mixtures`, the unit vector along its weighted sum of `vectors`. There are `count` in all. */
export function mixVectors(
  mixtures: SparseMatrix,
  vectors: Vectors,
  dimensions: number,
  count: number = rowCount(mixtures),
): Vectors {
  const mixed = createVectors(count, paddedDimensions(dimensions));
  const sum = new Float32Array(dimensions);
  for (let row = 0; row < Math.min(count, rowCount(mixtures)); row++) {
    sum.fill(0);
    for (let at = mixtures.offsets[row]; at < mixtures.offsets[row + 1]; at++)
      addVector(sum, vectors, mixtures.columns[at], mixtures.values[at]);
    setUnitVector(mixed, row, sum);
  }
  return mixed;
}

interface AdoptedVectors {
  /** The share of short everyday texts that hold each term, going by its words' ranks and Zipf's law. */
  readonly shares: readonly number[];
  /** The vectors of the first `count` rows: the terms, then their folded expansions. */
  finishVectors(count: number, associations?: SparseMatrix, expansionRows?: ExpansionRows): Vectors;
}

/** Adds the words that have vectors to a lexicon, as its last ones. */
export function adoptVectors(wordVectors: WordVectors | undefined, lexicon: Lexicon): AdoptedVectors {
  if (!wordVectors) return { shares: [], finishVectors: () => createVectors(0, 0) };
  const { words, vectors, dimensions } = wordVectors;
  const termsOfWords = new MatrixBuilder();
  const shares = lexicon.terms.map(() => 0);
  for (let word = 0; word < words.ends.length; word++) {
    const normalised = lexicon.analyzer.words(textAt(words, word));
    const term = normalised.length === 1 ? lexicon.add(normalised[0]) : -1;
    if (term >= 0) {
      // A stem means what its commoner forms mean.
      termsOfWords.add(term, 1 / Math.sqrt(word + 100));
      shares[term] = Math.min(1, (shares[term] ?? 0) + 10 / (word + 20));
    }
    termsOfWords.endRow();
  }

  const finishVectors: AdoptedVectors["finishVectors"] = (count, associations, expansionRows) => {
    const rowVectors = mixVectors(
      transpose(termsOfWords.finish(lexicon.terms.length)),
      vectors,
      dimensions,
      count,
    );
    const sum = new Float32Array(dimensions);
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
  return { shares, finishVectors };
}
