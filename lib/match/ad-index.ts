import { sharedArray } from "../arrays.js";
import type { Classifier } from "../classify/classifier.js";
import { type Evidence, EvidenceBuilder } from "../screen/evidence.js";
import { MatrixBuilder, type SparseMatrix, sortRowsByValue, transpose } from "../sparse/csr.js";
import { createVectors, setVector, type Vectors } from "../sparse/int8-vectors.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import { Lexicon } from "../text/lexicon.js";
import { sliceTexts, type TextBatch } from "../text/text-batch.js";
import { documentVectors, fitTfIdf } from "../text/tf-idf.js";
import type { Vocabulary } from "../text/vocabulary.js";
import { embedderOf } from "./embedder.js";

// Every array of an index is shared memory, so posting one to a thread copies nothing.

/** The part of an index that needs no model: tf-idf over the ads' own vocabulary, brand names included. */
export interface AdWords {
  readonly texts: TextBatch;
  /** Empty for an ad that has none. */
  readonly ids: TextBatch;
  readonly vocabulary: Vocabulary;
  /** Ad × term: unit tf-idf vectors. */
  readonly terms: SparseMatrix;
  /** Term × ad, heaviest first. */
  readonly adsByTerm: SparseMatrix;
}

export interface AdIndex extends AdWords {
  /** Each ad's predicted node, or `ROOT`. */
  readonly predictions: Int32Array;
  /** What a block list judges them by. */
  readonly evidence: Evidence;
  /** Ad × category: probabilities. */
  readonly topics: SparseMatrix;
  /** Category × ad, likeliest first. */
  readonly adsByTopic: SparseMatrix;
  /** Unit vectors, if the model has an `Embedder`. That of an ad with no category is zero. */
  readonly embeddings: Vectors | undefined;
}

const CHUNK = 4096;

export function indexWords(texts: TextBatch, ids: TextBatch): AdWords {
  // Smoothed idf: without the 1, every word of an inventory of one ad would weigh 0.
  const vocabulary = fitTfIdf(new Lexicon("english").addTexts(texts), texts, (frequency, ads) =>
    Math.log(1 + ads / frequency),
  );
  const terms = documentVectors(vocabulary, texts);
  return { texts, ids, vocabulary, terms, adsByTerm: sortRowsByValue(transpose(terms)) };
}

export function indexTopics(words: AdWords, classifier: Classifier): AdIndex {
  const predictions = sharedArray(Int32Array, words.texts.ends.length);
  const evidence = new EvidenceBuilder(classifier.taxonomy.size, classifier.data.flags);
  const settings = { ...classifier.settings(), posteriors: true };
  const builder = new MatrixBuilder();
  for (let from = 0; from < predictions.length; from += CHUNK) {
    const texts = sliceTexts(words.texts, from, from + CHUNK);
    evidence.add(classifier.predict(texts, settings));
    classifier.predictProba(texts).forEach((posterior, i) => {
      predictions[from + i] = posterior?.node ?? ROOT;
      for (const { node, probability } of posterior?.candidates ?? []) builder.add(node, probability);
      builder.endRow();
    });
  }
  const topics = builder.finish(classifier.taxonomy.size);
  const adsByTopic = sortRowsByValue(transpose(topics));
  const embeddings = embedAds(words.texts, predictions, classifier);
  return { ...words, predictions, evidence: evidence.finish(), topics, adsByTopic, embeddings };
}

function embedAds(texts: TextBatch, predictions: Int32Array, classifier: Classifier): Vectors | undefined {
  const embedder = embedderOf(classifier);
  if (!embedder) return undefined;
  const embeddings = createVectors(predictions.length, embedder.embedding.length);
  for (let ad = 0; ad < predictions.length; ad++)
    if (predictions[ad] !== ROOT) setVector(embeddings, ad, embedder.embed(texts, ad));
  return embeddings;
}
