import { sharedArray, sharedCopy } from "../arrays.js";
import type { Classifier } from "../classify/classifier.js";
import { MatrixBuilder, type SparseMatrix, sortRowsByValue, transpose } from "../sparse/csr.js";
import { Lexicon } from "../text/lexicon.js";
import { concatTexts, type TextBatch } from "../text/text-batch.js";
import { documentFrequencies, documentVectors } from "../text/tf-idf.js";
import type { Vocabulary } from "../text/vocabulary.js";
import { Placer } from "./placement.js";

// Every array of an index is shared memory, so posting one to a thread copies nothing.

/** The half of an index that no model has a part in. Its words are the ads' own, brand names included. */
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
  /** Each ad's `answer` and `confidence`: see `Place`. */
  readonly answers: Int32Array;
  readonly confidences: Float32Array;
  /** Ad × category: probabilities. */
  readonly topics: SparseMatrix;
  /** Category × ad, likeliest first. */
  readonly adsByTopic: SparseMatrix;
}

export function indexWords(texts: TextBatch, ids: TextBatch): AdWords {
  const lexicon = new Lexicon("english");
  lexicon.addTexts(texts);
  const unweighted = lexicon.finish();
  const vocabulary: Vocabulary = {
    analyzer: unweighted.analyzer,
    words: sharedCopy(unweighted.words),
    stems: sharedCopy(unweighted.stems),
    spellings: concatTexts([unweighted.spellings]),
    // The 1 keeps a word that every ad has, as all do in an inventory of one.
    weights: sharedCopy(
      Float32Array.from(documentFrequencies(unweighted, texts), (df) => Math.log(1 + texts.ends.length / df)),
    ),
  };
  const terms = documentVectors(vocabulary, texts);
  return { texts, ids, vocabulary, terms, adsByTerm: sortRowsByValue(transpose(terms)) };
}

export function indexTopics(words: AdWords, classifier: Classifier): AdIndex {
  const answers = sharedArray(Int32Array, words.texts.ends.length);
  const confidences = sharedArray(Float32Array, answers.length);
  const builder = new MatrixBuilder();
  new Placer(classifier).place(words.texts, (ad, { answer, confidence, count, nodes, shares }) => {
    answers[ad] = answer;
    confidences[ad] = confidence;
    for (let i = 0; i < count; i++) builder.add(nodes[i], shares[i]);
    builder.endRow();
  });
  const topics = builder.finish(classifier.taxonomy.size);
  return { ...words, answers, confidences, topics, adsByTopic: sortRowsByValue(transpose(topics)) };
}
