// The starter corpus, reduced to sums by topic. Every model that is built on it is made of these.
import { appendTo, range } from "../../arrays.js";
import { logRatios, totalsByColumn } from "../../classify/linear/base-models/centroids-and-bayes.js";
import { namesOf } from "../../classify/linear/examples.js";
import { meanEmbeddings } from "../../classify/linear/features/embeddings.js";
import { type Features, fitFeatures, idfWeighted } from "../../classify/linear/features/features.js";
import { supervisedWeights } from "../../classify/linear/features/term-weights.js";
import { BACKGROUND_DOCUMENTS } from "../../classify/linear/zero-shot.js";
import { labelMatrix, labelsOf } from "../../classify/training/corpus.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { keepLargest, multiply } from "../../sparse/accumulator.js";
import { MatrixBuilder, rowCount, type SparseMatrix, stack, transpose } from "../../sparse/csr.js";
import { addVector, setVector, type Vectors } from "../../sparse/int8-vectors.js";
import { concatTexts, packTexts, type TextBatch } from "../../text/text-batch.js";
import { documentVectors } from "../../text/tf-idf.js";
import type { Vocabulary } from "../../text/vocabulary.js";
import { readFlagExamples } from "../flags/starter-flags.js";
import { readAdvertisers } from "./advertisers.js";
import { isList, PHRASE_MARK, phrasesOf, textOfLine } from "./corpus-lines.js";
import type { RowStatistics } from "./query-weights.js";
import { readTalk, type Topic } from "./topics.js";

export interface TopicSums extends RowStatistics {
  readonly topics: readonly Topic[];
  /** Topic × row: the weighted sum of its documents' unit tf-idf vectors. */
  readonly sums: SparseMatrix;
  readonly rowTotals: Float64Array;
  /** The unit mean embedding of each topic's phrases and ads. */
  readonly embeddings: Vectors;
}

/** Round numbers, which the fitted weights are fitted around. */
const CORPUS_SETTINGS = {
  /** An ad counts as this many phrases. */
  adWeight: 2.5,
  idfPower: 0.5,
  /** As in `BAYES_SMOOTHING`. */
  bayes: { classOdds: 8, priorTotal: 0.4 },
};
/** A word that is in more of everyday documents than this, as the 20,000 commonest are, never stands for a brand. */
const MAX_BRAND_SHARE = 5e-4;
const MAX_POSTINGS = 256;

/** The features also cover the taxonomy's names, and the words of the user's `documents` and of the flags' phrases. */
export function sumTopics(
  topics: readonly Topic[],
  { documents, hasGrams }: { documents?: TextBatch; hasGrams: boolean },
  context: TrainingContext,
): TopicSums {
  context.onProgress("reading the starter corpus");
  const advertisers = readAdvertisers(topics);
  const [phrases, ads, brands] = [
    topics.map((topic) => [...topic.path.slice(-1), ...phrasesOf(topic)]),
    topics.map(({ lines }) => lines.filter((line) => !isList(line)).map(textOfLine)),
    advertisers.map(({ names }) => names),
  ].map((lists) => {
    const topicsOfTexts = lists.flatMap((list, topic) => list.map(() => [topic]));
    return { texts: packTexts(lists.flat()), labels: labelMatrix(topicsOfTexts, topics.length) };
  });
  const names = namesOf(context.taxonomy, range(context.taxonomy.size));
  // A bigram must occur twice, and those of a phrase or a name should all be kept.
  const texts = concatTexts([phrases.texts, phrases.texts, ads.texts, brands.texts, brands.texts, names]);
  const features = fitFeatures(texts, context, {
    backgroundDocuments: BACKGROUND_DOCUMENTS,
    otherTexts: documents,
    keywords: readFlagExamples().flatMap(({ text, flags, isPhrase }) =>
      isPhrase && flags.length > 0 ? text : [],
    ),
    advertisers: advertisers.map(({ keys }) => keys),
    hasGrams,
  });

  const vocabulary = idfWeighted(features, CORPUS_SETTINGS.idfPower);
  const [ofPhrases, ofAds, ofNames] = [phrases, ads, brands].map((own) =>
    documentVectors(vocabulary, own.texts),
  );
  const lines = stack([ofPhrases, ofAds]);
  const lineCounts = frequenciesIn(lines);
  const ofBrands = brandVectors(ofNames, lineCounts, features);
  const all = stack([lines, ofBrands]);
  const adLabels = { ...ads.labels, values: ads.labels.values.map(() => CORPUS_SETTINGS.adWeight) };
  const ofTrades = labelMatrix(
    topics.map((_, topic) => [topic]),
    topics.length,
  );
  const members = transpose(phrases.labels, adLabels, brands.labels, ofTrades);
  const sums = multiply(members, all);
  const { rowVectors, dimensions } = features;
  const lineEmbeddings = meanEmbeddings(lines, rowVectors, dimensions);
  const embeddings = meanEmbeddings(transpose(phrases.labels, ads.labels), lineEmbeddings, dimensions);
  // An advertiser's row has the vector of its trade.
  const vector = new Float32Array(dimensions);
  for (const topic of topics.keys()) {
    addVector(vector.fill(0), embeddings, topic, 1);
    setVector(rowVectors, features.advertiserStart + topic, vector);
  }
  return {
    topics,
    features,
    sums,
    rowTotals: totalsByColumn(sums),
    embeddings,
    lineCounts,
    phraseCounts: frequenciesIn(ofPhrases),
    brandCounts: frequenciesIn(ofBrands),
    nameCounts: frequenciesIn(documentVectors(vocabulary, names)),
    talk: talkRows(vocabulary, features),
    concentrations: supervisedWeights(all, membersOfBranches(topics, members)),
  };
}

/** Naive Bayes's row × column weights for columns that are mixtures of topics. `mixtures` is column × topic. */
export function bayesOfMixtures(mixtures: SparseMatrix, { sums, rowTotals }: TopicSums): SparseMatrix {
  // In a large taxonomy each column keeps only its heaviest rows, to bound the memory.
  const byRow = transpose(multiply(mixtures, sums, Math.ceil(MAX_ENTRIES / rowCount(mixtures))));
  return logRatios(keepLargest(byRow, MAX_POSTINGS), totalsByColumn(byRow), rowTotals, CORPUS_SETTINGS.bayes);
}

const MAX_ENTRIES = 8_000_000;

/**
 * Each brand's name, without the words and bigrams that mean something else, so that "Target" teaches nothing. Then a
 * document for each topic, with only the row of its advertisers.
 */
function brandVectors(names: SparseMatrix, lineCounts: Uint32Array, features: Features): SparseMatrix {
  const { backgroundShares, advertiserStart, bigramStart } = features;
  const isDistinctive = (row: number): boolean =>
    lineCounts[row] === 0 && (backgroundShares[row] ?? 0) < MAX_BRAND_SHARE;
  const builder = new MatrixBuilder();
  const ofNames = range(rowCount(names)).map((name) => labelsOf(names, name).filter(isDistinctive));
  const ofTrades = range(bigramStart - advertiserStart).map((topic) => [advertiserStart + topic]);
  for (const rows of [...ofNames, ...ofTrades]) {
    for (const row of rows) builder.add(row, rows.length ** -0.5);
    builder.endRow();
  }
  return builder.finish(names.columnCount);
}

/** A word's own row, or a phrase's bigrams: "free shipping" is talk, but "free" and "shipping" need not be. */
function talkRows(vocabulary: Vocabulary, { bigramStart }: Features): Set<number> {
  const phrases = readTalk().flatMap((line) => line.split(PHRASE_MARK));
  const vectors = documentVectors(vocabulary, packTexts(phrases));
  return new Set(
    phrases.flatMap((phrase, at) =>
      labelsOf(vectors, at).filter((row) => !phrase.includes(" ") || row >= bigramStart),
    ),
  );
}

function frequenciesIn({ columns, columnCount }: SparseMatrix): Uint32Array {
  const counts = new Uint32Array(columnCount);
  for (let at = 0; at < columns.length; at++) counts[columns[at]]++;
  return counts;
}

/** Top-level topic × the documents of its subtree. */
function membersOfBranches(topics: readonly Topic[], members: SparseMatrix): SparseMatrix {
  const branches = new Map<string, number[][]>();
  for (const [topic, { path }] of topics.entries()) appendTo(branches, path[0], labelsOf(members, topic));
  return labelMatrix(
    Array.from(branches.values(), (lists) => lists.flat()),
    members.columnCount,
  );
}
