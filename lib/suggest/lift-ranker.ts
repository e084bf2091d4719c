import { sumOf } from "../arrays.js";
import { Accumulator } from "../sparse/accumulator.js";
import { topK } from "../sparse/top-k.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import { byScore, type ConceptIndex, NO_PHRASE, type Scored } from "./concept-index.js";
import { type Candidate, diversify } from "./diversify.js";
import type { Evidence } from "./evidence.js";
import { type MentionGroup, totalWeight } from "./mentions.js";
import { documentOf, postingWeight } from "./postings.js";

// The constants below were tuned on suggestions that a language model graded. bench/suggest/fit.ts sweeps them.
/**
 * P(phrase | sense) is Dirichlet-smoothed towards its categories' top phrases by DF-ICF. These are μ, in
 * documents, and the prior's minimum share.
 */
const PRIOR_DOCUMENTS = 2;
const MIN_PRIOR_SHARE = 0.05;
/** A phrase's count is replaced by its lower confidence bound, this many Poisson standard errors down. */
const STANDARD_ERRORS = 0.9;
/** The lift at which a phrase keeps half of its score. */
const HALF_LIFT = 6;
/** Added to n in √(n / (n + df)), so that a rare keyword can still suggest phrases commoner than itself. */
const KEYWORD_PSEUDOCOUNT = 40;
/** The boost of a phrase that holds a word of the keyword. */
const KEYWORD_BOOST = 2.5;
/** The floor on the added word's lift factor, for the keyword plus a generic word, as in "hockey news". */
const MIN_GENERIC_FACTOR = 0.1;
/** A word is replaced by a longer phrase that has this share of its probability. */
const MIN_SUBSUMED_SHARE = 0.7;

/** The share of the probability that comes from the content of the category `under`. */
const UNDER_SHARE = 0.5;
/** A category with fewer documents backs off to an ancestor's content. */
const MIN_CATEGORY_SIZE = 4;
/** Added to the corpus's size, or no phrase of a tiny corpus could have a high lift. */
const CORPUS_PSEUDOCOUNT = 100;
const CANDIDATES_PER_RESULT = 3;

/**
 * The `auto` weighting. With p = P(phrase | sense) and lift = p / P(phrase), a phrase scores
 * p / (1 + (HALF_LIFT / lift)³) · √(n / (n + its df)) · √quality, where n = the sense's weight + KEYWORD_PSEUDOCOUNT.
 */
export class LiftRanker {
  private readonly probabilities: Accumulator;
  private readonly scores: Float64Array;
  /** An upper bound on ICF, so DF-ICF / maxIcf is a lower bound on a phrase's share of a concept's documents. */
  private readonly maxIcf: number;

  constructor(private readonly index: ConceptIndex) {
    this.probabilities = new Accumulator(index.phraseCount);
    this.scores = new Float64Array(index.phraseCount);
    this.maxIcf = Math.log(index.taxonomy.size + 1);
  }

  /** The k best keywords for a sense. The content of `under`, unless that is `ROOT`, is mixed in to widen them. */
  rank(sense: readonly MentionGroup[], evidence: Evidence, under: number, k: number): Scored[] {
    const { probabilities, scores, index } = this;
    const documents = sumOf(sense, ({ postings }) => postings.length);
    const fromDocuments = ((1 - MIN_PRIOR_SHARE) * documents) / (documents + PRIOR_DOCUMENTS);
    const fromSense = under === ROOT ? 1 : 1 - UNDER_SHARE;
    this.addDocuments(sense, fromSense * fromDocuments);
    const perWeight = (fromSense * (1 - fromDocuments)) / totalWeight(sense);
    for (const { node, weight } of sense) {
      this.addContent(node, perWeight * weight, k);
      const ancestor = this.backOff(node, under);
      if (ancestor !== node) this.addContent(ancestor, (perWeight * weight) / 2, k);
    }
    if (under !== ROOT) this.addContent(under, UNDER_SHARE, k);

    const { sums, columns, size } = probabilities;
    const { counts } = index.data.phrases;
    const keywordCount = totalWeight(sense) + KEYWORD_PSEUDOCOUNT;
    for (let i = 0; i < size; i++) {
      const phrase = columns[i];
      // A phrase that is far commoner than the keyword is about something wider.
      const narrowness = Math.sqrt(keywordCount / (keywordCount + counts[phrase]));
      scores[phrase] =
        sums[phrase] * this.liftFactor(phrase, sums[phrase]) * narrowness * this.quality(phrase);
    }
    const best = topK(columns, size, scores, CANDIDATES_PER_RESULT * k + 4);
    const phrases = new Set([...best, ...this.joinedToKeyword(best, evidence.phrase)]);
    const candidates = [...phrases].map((phrase) => this.candidate(phrase, evidence)).sort(byScore);
    const merged = this.replaceSubsumedWords(candidates);
    probabilities.clear();
    return diversify(index, merged, evidence, k);
  }

  private backOff(node: number, under: number): number {
    const { taxonomy, data } = this.index;
    let at = node;
    while (data.sizes[at] < MIN_CATEGORY_SIZE && at !== under && taxonomy.parents[at] !== ROOT)
      at = taxonomy.parents[at];
    return at;
  }

  private liftFactor(phrase: number, probability: number): number {
    const { data, documentCount } = this.index;
    const ratio =
      (HALF_LIFT * (data.phrases.counts[phrase] + 1)) / (probability * (documentCount + CORPUS_PSEUDOCOUNT));
    return 1 / (1 + ratio * ratio * ratio);
  }

  private quality(phrase: number): number {
    return Math.sqrt(this.index.data.phrases.qualities[phrase] / 255);
  }

  /**
   * The phrases made of the keyword and one of `parts` that have a higher quality than that part: beside "soccer",
   * "youth" is common, but "youth soccer" is what to bid on. Each inherits its part's score, at its own quality.
   */
  private joinedToKeyword(parts: readonly number[], keyword: number): number[] {
    if (keyword === NO_PHRASE) return [];
    const { scores, probabilities } = this;
    const { variantKeys, qualities } = this.index.data.phrases;
    // A variant key is a sum of stem hashes, so key(part + keyword) = key(part) + key(keyword).
    const wanted = new Map(
      parts.toReversed().map((part) => [(variantKeys[part] + variantKeys[keyword]) | 0, part]),
    );
    const joined: number[] = [];
    for (let i = 0; i < probabilities.size; i++) {
      const phrase = probabilities.columns[i];
      const part = wanted.get(variantKeys[phrase]);
      if (part === undefined || qualities[phrase] <= qualities[part]) continue;
      scores[phrase] = Math.max(scores[phrase], (scores[part] * this.quality(phrase)) / this.quality(part));
      joined.push(phrase);
    }
    return joined;
  }

  /**
   * Boosts a phrase that has a word of the keyword. One that adds a single word to the keyword always has a
   * high lift, so its score is also multiplied by the added word's own lift factor.
   */
  private candidate(phrase: number, keyword: Evidence): Candidate {
    const { sums } = this.probabilities;
    const words = this.index.key(phrase).split(" ");
    const added = words.filter((word) => !keyword.words.includes(word));
    const word = words.length > 1 && added.length === 1 ? this.index.find(added[0]) : NO_PHRASE;
    const factor = word === NO_PHRASE ? 1 : this.liftFactor(word, Math.max(sums[word], sums[phrase]));
    const boost = added.length < words.length ? KEYWORD_BOOST : 1;
    return { phrase, words, score: this.scores[phrase] * Math.max(MIN_GENERIC_FACTOR, factor) * boost };
  }

  /** Replaces a word by the best phrase that holds it, if it seldom occurs outside that: "rover" by "land rover". */
  private replaceSubsumedWords(candidates: readonly Candidate[]): Candidate[] {
    const { sums } = this.probabilities;
    const bestWith = new Map<string, Candidate>();
    for (const candidate of candidates.toReversed())
      if (candidate.words.length > 1) for (const word of candidate.words) bestWith.set(word, candidate);
    return candidates.map((candidate) => {
      const longer = candidate.words.length === 1 ? bestWith.get(candidate.words[0]) : undefined;
      return longer && sums[longer.phrase] >= MIN_SUBSUMED_SHARE * sums[candidate.phrase]
        ? { ...longer, score: candidate.score }
        : candidate;
    });
  }

  /** Adds `scale` times a lower confidence bound on each phrase's share of the sense's documents. */
  private addDocuments(sense: readonly MentionGroup[], scale: number): void {
    const { probabilities } = this;
    const { sums, columns } = probabilities;
    const { documentPhrases } = this.index;
    let total = 0;
    let squares = 0;
    for (const { postings } of sense) {
      for (const posting of postings) {
        const weight = postingWeight(posting);
        const count = documentPhrases.read(documentOf(posting));
        for (let i = 0; i < count; i++) probabilities.add(documentPhrases.ids[i], weight);
        total += weight;
        squares += weight * weight;
      }
    }
    // The index of dispersion (variance / mean) of a weighted Poisson count: Σw² / Σw, capped at 1.
    const dispersion = Math.min(1, squares / total);
    for (let i = 0; i < probabilities.size; i++) {
      const sum = sums[columns[i]];
      const lowerBound = sum - STANDARD_ERRORS * Math.sqrt(sum * dispersion);
      sums[columns[i]] = (scale * Math.max(lowerBound, (1 - STANDARD_ERRORS) * sum)) / total;
    }
  }

  private addContent(node: number, scale: number, k: number): void {
    const { offsets, columns, values } = this.index.data.contents;
    // The smaller the scale, the less of the content's tail could reach the top k.
    const end = Math.min(offsets[node + 1], offsets[node] + Math.ceil(k * (1 + 100 * scale)));
    for (let at = offsets[node]; at < end; at++)
      this.probabilities.add(columns[at], (scale * values[at]) / this.maxIcf);
  }
}
