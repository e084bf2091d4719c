// The few words of an ad that did most to raise a flag, or to put it in a class.
import type { Classifier } from "../classify/classifier.js";
import type { FlagScorer } from "../classify/flags/flags.js";
import { wordsOfRows } from "../classify/own-words.js";
import { Queries } from "../sparse/queries.js";
import { TopK } from "../sparse/top-k.js";
import { PairTable } from "../text/pair-table.js";
import type { TextBatch } from "../text/text-batch.js";

const MAX_WORDS = 4;
/** A word must add this share of what the weightiest does. */
const MIN_SHARE = 0.3;
/** A class's words are sought among so many of the query's heaviest rows, which is quicker than among all. */
const MAX_CLASS_ROWS = 5;

export class ReasonWords {
  private readonly queries = new Queries();
  private readonly heaviest = new Queries();
  private readonly best = new TopK();
  private readonly bigrams: PairTable;
  private texts: TextBatch | undefined;
  private ad = 0;

  constructor(private readonly classifier: Classifier) {
    this.bigrams = new PairTable(classifier.data.vocabulary.bigrams?.rows);
  }

  /** Comes before the other methods, with no other use of the classifier between. */
  read(texts: TextBatch, ad: number, language: number): void {
    this.texts = texts;
    this.ad = ad;
    this.queries.clear();
    this.classifier.vectorizer.append(texts, ad, this.queries, language);
  }

  ofFlag(flag: number): string[] {
    const { best } = this;
    const { vectorizer } = this.classifier;
    const scorer = this.classifier.flagScorer as FlagScorer;
    const { features } = scorer;
    features.read(vectorizer.tokenizer.tokens, vectorizer.tokenCount);
    best.reset(MAX_WORDS);
    for (let at = 0; at < features.size; at++)
      best.push(features.rows[at], scorer.weightOf(features.rows[at], flag));
    return this.wordsOfBest(features.finder.rows);
  }

  ofClass(node: number): string[] {
    const { best, queries, heaviest } = this;
    const { scorer } = this.classifier;
    best.reset(MAX_CLASS_ROWS);
    for (let at = 0; at < queries.size; at++) best.push(at, queries.weights[at]);
    heaviest.clear();
    for (let rank = 0; rank < best.size; rank++)
      heaviest.add(queries.rows[best.ids[rank]], best.scores[rank]);
    heaviest.endQuery();
    const amounts = scorer.contributions(heaviest, scorer.nodes.indexOf(node));
    best.reset(MAX_WORDS);
    for (let at = 0; at < amounts.length; at++) best.push(heaviest.rows[at], amounts[at]);
    return this.wordsOfBest(this.bigrams);
  }

  /** A word is left out where a pair that holds it is given. */
  private wordsOfBest(bigrams: PairTable): string[] {
    const { ids, scores, size } = this.best.sort();
    let count = 0;
    while (count < size && scores[count] > Math.max(0, MIN_SHARE * scores[0])) count++;
    const { vectorizer, data } = this.classifier;
    const words = wordsOfRows(
      vectorizer,
      data.vocabulary,
      this.texts as TextBatch,
      this.ad,
      ids.slice(0, count),
      bigrams,
    );
    const isInPair = (word: string): boolean =>
      words.some((pair) => pair?.startsWith(`${word} `) || pair?.endsWith(` ${word}`));
    return words.filter(
      (word, at): word is string => !!word && words.indexOf(word) === at && !isInPair(word),
    );
  }
}
