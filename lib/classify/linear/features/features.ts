import { sharedArray } from "../../../arrays.js";
import { type ExpansionRows, NO_EXPANSION } from "../../../associations/expansion.js";
import { adoptAssociations } from "../../../associations/pmi.js";
import { MatrixBuilder, rowLength, type SparseMatrix } from "../../../sparse/csr.js";
import type { Vectors } from "../../../sparse/int8-vectors.js";
import { packBigrams } from "../../../text/bigrams.js";
import { commonPairs } from "../../../text/common-pairs.js";
import { getWord, setWord } from "../../../text/fingerprint.js";
import { Lexicon } from "../../../text/lexicon.js";
import { ABSENT, PairTable } from "../../../text/pair-table.js";
import { fewStopWords } from "../../../text/stop-words.js";
import { forEachDeletionVariant, forEachGram, MIN_CORRECTED_LENGTH } from "../../../text/subwords.js";
import type { TextBatch } from "../../../text/text-batch.js";
import { fitTfIdf } from "../../../text/tf-idf.js";
import type { Vocabulary } from "../../../text/vocabulary.js";
import type { TrainingContext } from "../../training/trainer.js";
import { adoptVectors } from "./term-vectors.js";

/**
 * The rows of the default model, in this order: terms, folded expansions of terms, pairs of terms, and
 * character 4-grams. The SVMs learn a weight for each row.
 */
export interface Features {
  /** Its weights are the rows' idf. */
  readonly vocabulary: Vocabulary;
  readonly associations?: SparseMatrix;
  readonly expansionRows?: ExpansionRows;
  readonly bigramStart: number;
  readonly gramStart: number;
  /** Row × row: what the SVMs see of a query's row. A term is itself and its 4-grams. */
  readonly parts: SparseMatrix;
  readonly dimensions: number;
  /** Unit vectors for the terms, and their mixtures for the folded rows. */
  readonly rowVectors: Vectors;
}

const TERM_WEIGHT = 0.7;
const GRAM_WEIGHT = 0.8;
/** A pair or a spelling must be in this many documents to count. */
const MIN_FREQUENCY = 2;
const MAX_CORRECTED_WORDS = 9000;

/** The idf is that of the texts together with `everydayDocuments` imagined ones in common language. */
export function findFeatures(texts: TextBatch, context: TrainingContext, everydayDocuments = 0): Features {
  const lexicon = new Lexicon(context.analyzer, fewStopWords(context.analyzer)).addTexts(texts);
  const trainedTerms = lexicon.terms.length;
  const finishAssociations = context.associations && adoptAssociations(context.associations, lexicon);
  const { shares, finishVectors } = adoptVectors(context.wordVectors, lexicon);
  // The weights stay document frequencies until the other rows have theirs.
  const terms = fitTfIdf(lexicon, texts, (frequency) => frequency);
  const associations = finishAssociations?.();

  // How many documents hold each row; rows are numbered by being pushed here.
  const frequencies = Array.from(terms.weights);
  const expansionRows = associations && addFoldedRows(associations, frequencies);
  const bigramStart = frequencies.length;
  const bigrams = addBigrams(terms, texts, frequencies);
  const gramStart = frequencies.length;
  const grams = addGrams(lexicon.terms.slice(0, trainedTerms), frequencies);
  const documents = texts.ends.length;
  const idf = Float32Array.from(frequencies, (frequency, row) => {
    const holding = Math.min(frequency, documents) + everydayDocuments * (shares[row] ?? 0);
    return 1 + Math.log((documents + everydayDocuments + 1) / (holding + 1));
  });

  const subwords = {
    grams: grams.slots,
    deletionVariants: listDeletionVariants(lexicon).slots,
    trainedTerms,
  };
  return {
    vocabulary: { ...terms, weights: idf, bigrams: packBigrams(bigrams), subwords },
    associations,
    expansionRows,
    bigramStart,
    gramStart,
    parts: listParts(lexicon.terms, grams, idf, gramStart),
    dimensions: context.wordVectors?.dimensions ?? 0,
    rowVectors: finishVectors(bigramStart, associations, expansionRows),
  };
}

const BIGRAM_WEIGHT = 0.55;
/** An unknown word has about six 4-grams, which together should weigh as one rare word. */
const LOOSE_GRAM_WEIGHT = 0.45;

/** The vocabulary whose rows weigh their idf to the given power. */
export function weighRows({ vocabulary, bigramStart, gramStart }: Features, idfPower: number): Vocabulary {
  const factor = (row: number): number =>
    row < bigramStart ? 1 : row < gramStart ? BIGRAM_WEIGHT : LOOSE_GRAM_WEIGHT;
  return { ...vocabulary, weights: vocabulary.weights.map((idf, row) => factor(row) * idf ** idfPower) };
}

function addFoldedRows(associations: SparseMatrix, frequencies: number[]): ExpansionRows {
  const rows = sharedArray(Uint32Array, associations.columnCount);
  for (let term = 0; term < rows.length; term++)
    if (rowLength(associations, term) > 0) rows[term] = frequencies.push(0) - 1;
  return { topN: NO_EXPANSION.topN, rows };
}

function addBigrams(terms: Vocabulary, texts: TextBatch, frequencies: number[]): PairTable {
  // In a large corpus, pairs meet twice by chance.
  const least = MIN_FREQUENCY + Math.floor(texts.ends.length / 200_000);
  const rows = new PairTable();
  for (const [first, second, count] of commonPairs(terms, texts, least))
    rows.set(first, second, frequencies.push(count) - 1);
  return rows;
}

function addGrams(terms: readonly string[], frequencies: number[]): PairTable {
  const rows = new PairTable();
  terms.forEach((text, term) => {
    forEachGram(text, (marked, start, end) => {
      const row = getWord(rows, marked, start, end);
      if (row === ABSENT) setWord(rows, marked.slice(start, end), frequencies.push(frequencies[term]) - 1);
      else frequencies[row] += frequencies[term];
    });
  });
  return rows;
}

/** The slips of the documents' common words. Where two words share one, the commoner has it. */
function listDeletionVariants(lexicon: Lexicon): PairTable {
  const { words, wordCounts, termOfWord } = lexicon;
  const common = lexicon
    .commonestFirst()
    .filter((word) => wordCounts[word] >= MIN_FREQUENCY && words[word].length >= MIN_CORRECTED_LENGTH - 1);
  const deletionVariants = new PairTable();
  for (const word of common.slice(0, MAX_CORRECTED_WORDS).reverse()) {
    const text = words[word];
    forEachDeletionVariant(text, (skip) =>
      setWord(deletionVariants, text.slice(0, skip) + text.slice(skip + 1), termOfWord[word]),
    );
  }
  return deletionVariants;
}

/** A term's 4-grams have unit length for each term, not for each ad, so that they can be folded into its row. */
function listParts(
  terms: readonly string[],
  grams: PairTable,
  idf: Float32Array,
  gramStart: number,
): SparseMatrix {
  const builder = new MatrixBuilder();
  const rarest = idf.reduce((highest, value) => Math.max(highest, value), 0);
  for (let row = 0; row < idf.length; row++) {
    builder.add(row, row < terms.length ? TERM_WEIGHT : row < gramStart ? 1 : GRAM_WEIGHT);
    if (row < terms.length) {
      const known: number[] = [];
      let square = 0;
      forEachGram(terms[row], (marked, start, end) => {
        const gram = getWord(grams, marked, start, end);
        if (gram !== ABSENT) known.push(gram);
        square += (gram === ABSENT ? rarest : idf[gram]) ** 2;
      });
      for (const gram of known) builder.add(gram, (GRAM_WEIGHT * idf[gram]) / Math.sqrt(square));
    }
    builder.endRow();
  }
  return builder.finish(idf.length);
}
