import type { Classifier } from "../classify/classifier.js";
import { Accumulator } from "../sparse/accumulator.js";
import { Queries } from "../sparse/queries.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import { FIELD_SEPARATOR, packTexts, type TextBatch } from "../text/text-batch.js";
import { Vectorizer } from "../text/vectorizer.js";
import type { Vocabulary } from "../text/vocabulary.js";
import { type Embedder, embedderOf } from "./embedder.js";

/** About 5,000 words. The rest of a page is ignored, to bound the time. */
const MAX_CHARACTERS = 32_000;
/** Up to 300 characters that end a sentence, or failing that a word. */
const PASSAGE = /.{1,300}$|.{120,300}[.!?\n]\s|.{120,300}\s|.{300}/gs;

/** The page last read, as dense vectors, so that a dot product with an ad costs only the ad's non-zeros. */
export class PageProfile {
  /** Each category's share of the page. */
  readonly topics: Accumulator;
  /** How near to the page an ad in each category would be, from 0 to 1. */
  readonly nearness: Float64Array;
  /** The page's tf-idf vector over the ads' terms. */
  readonly terms: Accumulator;
  /** Undefined if the model has no `Embedder`, or finds no topic in the page. */
  embedding: Float32Array | undefined;

  private readonly embedder: Embedder | undefined;
  private readonly vectorizer: Vectorizer;
  private readonly query = new Queries();
  /** 1 / √depth of each category. */
  private readonly scales: Float64Array;

  constructor(
    private readonly classifier: Classifier,
    vocabulary: Vocabulary,
  ) {
    const { size, depths } = classifier.taxonomy;
    this.topics = new Accumulator(size);
    this.nearness = new Float64Array(size);
    this.terms = new Accumulator(vocabulary.weights.length);
    this.embedder = embedderOf(classifier);
    this.vectorizer = new Vectorizer(vocabulary);
    this.scales = Float64Array.from(depths, (depth) => 1 / Math.sqrt(depth));
  }

  read(page: string): void {
    const text = page.slice(0, MAX_CHARACTERS);
    const body = text.replaceAll(FIELD_SEPARATOR, "\n");
    const passages = body.match(PASSAGE) ?? [];
    const texts = packTexts(passages.length > 1 ? [text, ...passages] : [text]);
    this.readTopics(texts);
    this.embedding = this.topics.size > 0 ? this.embedder?.embed(texts, 0) : undefined;
    this.computeNearness();
    this.readTerms(packTexts([body]));
  }

  /**
   * Averages class probabilities, weighted by confidence: the whole text counts as much as all its passages.
   * Passages are as long as the ads that the model was trained on, and bring out a page's second topic.
   */
  private readTopics(texts: TextBatch): void {
    const { topics } = this;
    const passages = texts.ends.length - 1;
    let total = 0;
    topics.clear();
    this.classifier.predictProba(texts).forEach((posterior, text) => {
      if (!posterior) return;
      const weight = posterior.topLevelConfidence * (text === 0 ? 1 : 1 / passages);
      for (const { node, probability } of posterior.candidates) topics.add(node, weight * probability);
      total += weight;
    });
    for (let i = 0; i < topics.size; i++) topics.sums[topics.columns[i]] /= total;
  }

  /** nearness(c) = Σ over the page's topics t of share(t) · depth(LCA(c, t)) / √(depth(c) · depth(t)). */
  private computeNearness(): void {
    const { topics, nearness, scales } = this;
    const { parents } = this.classifier.taxonomy;
    nearness.fill(0);
    for (let i = 0; i < topics.size; i++) {
      const topic = topics.columns[i];
      const weight = topics.sums[topic] * scales[topic];
      for (let node = topic; node !== ROOT; node = parents[node]) nearness[node] += weight;
    }
    for (let node = 0; node < nearness.length; node++)
      if (parents[node] !== ROOT) nearness[node] += nearness[parents[node]];
    for (let node = 0; node < nearness.length; node++) nearness[node] *= scales[node];
  }

  private readTerms(texts: TextBatch): void {
    const { terms, query, vectorizer } = this;
    query.clear();
    vectorizer.append(texts, 0, query);
    // Scales by √(known words / all words), as if unknown words were in the norm. Else one shared word could score 1.
    const words = vectorizer.tokenizer.scan(texts, 0);
    const scale = Math.sqrt((words + vectorizer.knownSurplus) / (2 * words));
    terms.clear();
    for (let at = 0; at < query.size; at++) terms.add(query.rows[at], scale * query.weights[at]);
  }
}
