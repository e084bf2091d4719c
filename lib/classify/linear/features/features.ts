import { sharedArray } from "../../../arrays.js";
import { type ExpansionRows, NO_EXPANSION } from "../../../associations/expansion.js";
import { adoptAssociations } from "../../../associations/pmi.js";
import { MatrixBuilder, rowLength, type SparseMatrix } from "../../../sparse/csr.js";
import type { Vectors } from "../../../sparse/int8-vectors.js";
import { packBigrams } from "../../../text/bigrams.js";
import { getWord, setWord } from "../../../text/fingerprint.js";
import { Lexicon } from "../../../text/lexicon.js";
import { ABSENT, PairTable } from "../../../text/pair-table.js";
import { fewStopWords } from "../../../text/stop-words.js";
import {
  forEachDeletionVariant,
  forEachGram,
  MIN_CORRECTED_LENGTH,
  type Subwords,
} from "../../../text/subwords.js";
import type { TextBatch } from "../../../text/text-batch.js";
import { fitTfIdf } from "../../../text/tf-idf.js";
import { UNKNOWN } from "../../../text/tokenizer.js";
import { createTokenizer, type Vocabulary } from "../../../text/vocabulary.js";
import type { TrainingContext } from "../../training/trainer.js";
import { commonPairs } from "./common-pairs.js";
import { addWordVectors } from "./embeddings.js";

/**
 * The features of the default model, which are the rows of its weight matrix. In order: terms; expansion rows, each
 * standing for all the associations of one term; advertisers' trades; bigrams; and character 4-grams.
 */
export interface Features {
  /** Its weights are the rows' idf. */
  readonly vocabulary: Vocabulary;
  readonly associations?: SparseMatrix;
  readonly expansionRows?: ExpansionRows;
  readonly advertiserStart: number;
  readonly bigramStart: number;
  readonly gramStart: number;
  /** Row × row: the SVMs see document × featureMap, in which a term is itself plus its 4-grams, as in fastText. */
  readonly featureMap: SparseMatrix;
  readonly dimensions: number;
  /** Each term's estimated share of everyday documents, if it has a word vector. */
  readonly backgroundShares: readonly number[];
  /** A word vector for each term, and for each expansion row, the weighted mean of its associations' vectors. */
  readonly rowVectors: Vectors;
}

/** Refitted by bench/fit/hyperparameters.ts. */
export const FEATURE_SCALES = {
  /** In the feature map: the weight of a term itself, and the L2 norm of its 4-grams' weights. */
  term: 0.7,
  grams: 0.8,
  /** Factors on the idf of a bigram, and of each 4-gram of an unknown word (a word has about six 4-grams). */
  bigram: 0.55,
  unknownWordGram: 0.45,
};
/** The fewest occurrences of a bigram, and of a word that misspellings are corrected to. */
const MIN_FREQUENCY = 2;
const MAX_CORRECTED_WORDS = 9000;

export interface FeatureOptions {
  /** Pseudo-documents of everyday text that the idf counts. */
  readonly backgroundDocuments?: number;
  /** Texts whose new words become terms too, though they give no bigrams and do not count in the idf. */
  readonly otherTexts?: TextBatch;
  /** Likewise, but every word of these does, however it could be read. */
  readonly keywords?: readonly string[];
  /** Each list of advertisers' keys gets a row. */
  readonly advertisers?: readonly (readonly string[])[];
  /** Default true. */
  readonly hasGrams?: boolean;
}

/** Fits the vocabulary and its smoothed idf. */
export function fitFeatures(
  texts: TextBatch,
  context: TrainingContext,
  options: FeatureOptions = {},
): Features {
  const { backgroundDocuments = 0, otherTexts, hasGrams = true } = options;
  const lexicon = new Lexicon(context.analyzer, fewStopWords(context.analyzer)).addTexts(texts);
  const trainedTerms = lexicon.terms.length;
  const finishAssociations = context.associations && adoptAssociations(context.associations, lexicon);
  const { backgroundShares, finishVectors } = addWordVectors(context.wordVectors, lexicon);
  const deletionVariants = listDeletionVariants(lexicon).trimmed();
  for (const word of options.keywords?.flatMap(lexicon.analyzer.words) ?? []) lexicon.add(word);
  if (otherTexts) addUnreadWords(lexicon, otherTexts, { deletionVariants, trainedTerms });
  // Keep raw document frequencies as the weights: the idf is computed below, for all kinds of row at once.
  const terms = fitTfIdf(lexicon, texts, (frequency) => frequency);
  const associations = finishAssociations?.();

  // Each row's document frequency (an upper bound for bigrams and 4-grams). Rows are numbered by being pushed here.
  const frequencies = Array.from(terms.weights);
  const expansionRows = associations && addExpansionRows(associations, frequencies);
  const advertiserStart = frequencies.length;
  const advertisers = options.advertisers && addAdvertisers(options.advertisers, frequencies);
  const bigramStart = frequencies.length;
  const bigrams = addBigrams(terms, texts, frequencies);
  const gramStart = frequencies.length;
  const grams = addGrams(lexicon.terms.slice(0, hasGrams ? trainedTerms : 0), frequencies);
  const documents = texts.ends.length;
  const idf = Float32Array.from(frequencies, (frequency, row) => {
    const holding = Math.min(frequency, documents) + backgroundDocuments * (backgroundShares[row] ?? 0);
    return 1 + Math.log((documents + backgroundDocuments + 1) / (holding + 1));
  });

  const subwords = { grams: grams.slots, deletionVariants, trainedTerms };
  return {
    vocabulary: { ...terms, weights: idf, bigrams: packBigrams(bigrams), advertisers, subwords },
    associations,
    expansionRows,
    bigramStart,
    advertiserStart,
    gramStart,
    backgroundShares,
    featureMap: buildFeatureMap(lexicon.terms, grams, idf, gramStart),
    dimensions: context.wordVectors?.dimensions ?? 0,
    rowVectors: finishVectors(bigramStart, associations, expansionRows),
  };
}

/** The vocabulary with each row weighted by idf^idfPower. */
export function idfWeighted({ vocabulary, bigramStart, gramStart }: Features, idfPower: number): Vocabulary {
  const factor = (row: number): number =>
    row < bigramStart ? 1 : row < gramStart ? FEATURE_SCALES.bigram : FEATURE_SCALES.unknownWordGram;
  return { ...vocabulary, weights: vocabulary.weights.map((idf, row) => factor(row) * idf ** idfPower) };
}

/** A rare word that reads as a misspelling or as joined words, as a domain does, would lose that meaning as a term. */
function addUnreadWords(lexicon: Lexicon, texts: TextBatch, subwords: Omit<Subwords, "grams">): void {
  const tokenizer = createTokenizer({
    ...lexicon.finish(),
    subwords: { ...subwords, grams: new PairTable().slots },
  });
  const { words, wordCounts } = new Lexicon(lexicon.analyzer.name, []).addTexts(texts);
  for (const [at, word] of words.entries())
    if (wordCounts[at] > MIN_FREQUENCY || tokenizer.tokensOf(word)[0] === UNKNOWN) lexicon.add(word);
}

function addExpansionRows(associations: SparseMatrix, frequencies: number[]): ExpansionRows {
  const rows = sharedArray(Uint32Array, associations.columnCount);
  for (let term = 0; term < rows.length; term++)
    if (rowLength(associations, term) > 0) rows[term] = frequencies.push(0) - 1;
  return { topN: NO_EXPANSION.topN, rows };
}

function addBigrams(terms: Vocabulary, texts: TextBatch, frequencies: number[]): PairTable {
  // In a large corpus, many bigrams occur twice by chance.
  const minCount = MIN_FREQUENCY + Math.floor(texts.ends.length / 200_000);
  const rows = new PairTable();
  for (const [first, second, count] of commonPairs(terms, texts, minCount))
    rows.set(first, second, frequencies.push(count) - 1);
  return rows;
}

function addAdvertisers(lists: readonly (readonly string[])[], frequencies: number[]): Int32Array {
  const rows = new PairTable();
  for (const keys of lists) {
    const row = frequencies.push(1) - 1;
    for (const key of keys) setWord(rows, key, row);
  }
  return rows.trimmed();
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

/** SymSpell's index: each common word with one letter deleted → its term. The commoner word wins a collision. */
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

/** 4-grams are normalised per term, not per ad. That keeps the map linear, so it can be merged into the term's row. */
function buildFeatureMap(
  terms: readonly string[],
  grams: PairTable,
  idf: Float32Array,
  gramStart: number,
): SparseMatrix {
  const builder = new MatrixBuilder();
  const maxIdf = idf.reduce((highest, value) => Math.max(highest, value), 0);
  for (let row = 0; row < idf.length; row++) {
    builder.add(row, row < terms.length ? FEATURE_SCALES.term : row < gramStart ? 1 : FEATURE_SCALES.grams);
    if (row < terms.length) {
      const known: number[] = [];
      let square = 0;
      forEachGram(terms[row], (marked, start, end) => {
        const gram = getWord(grams, marked, start, end);
        if (gram !== ABSENT) known.push(gram);
        square += (gram === ABSENT ? maxIdf : idf[gram]) ** 2;
      });
      for (const gram of known) builder.add(gram, (FEATURE_SCALES.grams * idf[gram]) / Math.sqrt(square));
    }
    builder.endRow();
  }
  return builder.finish(idf.length);
}
