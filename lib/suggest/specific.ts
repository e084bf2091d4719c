import { Accumulator } from "../sparse/accumulator.js";
import { topK } from "../sparse/top-k.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import { byScore, type ConceptIndex, NO_PHRASE, type Scored } from "./concept-index.js";
import type { Evidence } from "./evidence.js";
import { documentOf, postingWeight } from "./postings.js";
import { weightOf } from "./senses.js";
import type { Use } from "./uses.js";
import { type Candidate, chooseVaried } from "./variety.js";

/** The categories' contents count as this many documents, and for at least this share. */
const PRIOR_DOCUMENTS = 2;
const MIN_CATEGORY_SHARE = 0.05;
const FRAME_SHARE = 0.5;
const ENOUGH_DOCUMENTS = 4;
/** Standard errors taken off each phrase's count, since a few meetings with the keyword are often chance. */
const CAUTION = 0.9;
/** A phrase that is this many times commoner around the keyword than elsewhere keeps half of its score. */
const HALF_LIFT = 6;
/** In a tiny corpus nothing could be much commoner than it is overall, so each counts as a little larger. */
const UNSEEN_DOCUMENTS = 100;
/** What is left to the keyword with a word that goes with anything, as in "hockey news". */
const MIN_FOR_FILLER = 0.1;
/** A phrase that holds the keyword is the surest to be about it. Variety keeps such phrases a minority. */
const WITH_KEYWORD = 2.5;
/** Even a rare keyword may lead to phrases that are in this many documents. */
const MIN_SCOPE = 40;
/** A phrase stands for one of its words if it has this share of the word's uses. */
const HOST_SHARE = 0.7;
/** How many candidates are drawn for each place in the list. */
const CANDIDATES = 3;

/** Ranks phrases by how common they are around a keyword, provided that they are much rarer elsewhere. */
export class SpecificRanker {
  private readonly shares: Accumulator;
  private readonly scores: Float64Array;
  /** The largest ICF, which turns a content's value into at most the phrase's share of the concept. */
  private readonly mostRarity: number;

  constructor(private readonly index: ConceptIndex) {
    this.shares = new Accumulator(index.phraseCount);
    this.scores = new Float64Array(index.phraseCount);
    this.mostRarity = Math.log(index.taxonomy.size + 1);
  }

  /** The best keywords for some uses. A `frame` other than `ROOT` lends its own content, and so its breadth. */
  rank(uses: readonly Use[], evidence: Evidence, frame: number, most: number): Scored[] {
    const { shares, scores, index } = this;
    const documents = uses.reduce((sum, { postings }) => sum + postings.length, 0);
    const fromDocuments = ((1 - MIN_CATEGORY_SHARE) * documents) / (documents + PRIOR_DOCUMENTS);
    const fromUses = frame === ROOT ? 1 : 1 - FRAME_SHARE;
    this.addDocuments(uses, fromUses * fromDocuments);
    const perWeight = (fromUses * (1 - fromDocuments)) / weightOf(uses);
    for (const { node, weight } of uses) {
      this.addContent(node, perWeight * weight, most);
      const around = this.surroundings(node, frame);
      if (around !== node) this.addContent(around, (perWeight * weight) / 2, most);
    }
    if (frame !== ROOT) this.addContent(frame, FRAME_SHARE, most);

    const { sums, columns, size } = shares;
    const { counts } = index.data.phrases;
    const scope = weightOf(uses) + MIN_SCOPE;
    for (let i = 0; i < size; i++) {
      const phrase = columns[i];
      // A phrase that is far commoner than the keyword is about something wider.
      const narrowness = Math.sqrt(scope / (scope + counts[phrase]));
      scores[phrase] =
        sums[phrase] * this.specificity(phrase, sums[phrase]) * narrowness * this.appeal(phrase);
    }
    const best = topK(columns, size, scores, CANDIDATES * most + 4);
    const candidates = [...new Set([...best, ...this.complete(best, evidence.phrase)])].map((phrase) =>
      this.candidate(phrase, evidence),
    );
    const absorbed = this.absorbWords(candidates.sort(byScore));
    shares.clear();
    return chooseVaried(index, absorbed, evidence, most);
  }

  /** The nearest concept, from a node up to `frame`, with enough documents to fill a list. */
  private surroundings(node: number, frame: number): number {
    const { taxonomy, data } = this.index;
    let at = node;
    while (data.sizes[at] < ENOUGH_DOCUMENTS && at !== frame && taxonomy.parents[at] !== ROOT)
      at = taxonomy.parents[at];
    return at;
  }

  /** From 0 to 1, as a phrase's share of the keyword's documents outgrows its share of all. */
  private specificity(phrase: number, share: number): number {
    const { data, documentCount } = this.index;
    const shortfall =
      (HALF_LIFT * (data.phrases.counts[phrase] + 1)) / (share * (documentCount + UNSEEN_DOCUMENTS));
    return 1 / (1 + shortfall * shortfall * shortfall);
  }

  private appeal(phrase: number): number {
    return Math.sqrt(this.index.data.phrases.qualities[phrase] / 255);
  }

  /**
   * The phrases that join one of `parts` to the keyword and make the better keyword: beside "soccer", "youth" is
   * common, but "youth soccer" is what to bid on. Each is scored on the evidence for its part.
   */
  private complete(parts: readonly number[], keyword: number): number[] {
    if (keyword === NO_PHRASE) return [];
    const { scores, shares } = this;
    const { variantKeys, qualities } = this.index.data.phrases;
    // A phrase's family is the sum of its words' families.
    const wanted = new Map(
      parts.toReversed().map((part) => [(variantKeys[part] + variantKeys[keyword]) | 0, part]),
    );
    const completed: number[] = [];
    for (let i = 0; i < shares.size; i++) {
      const phrase = shares.columns[i];
      const part = wanted.get(variantKeys[phrase]);
      if (part === undefined || qualities[phrase] <= qualities[part]) continue;
      scores[phrase] = Math.max(scores[phrase], (scores[part] * this.appeal(phrase)) / this.appeal(part));
      completed.push(phrase);
    }
    return completed;
  }

  /** The keyword with one more word is sure to be specific, so it is judged by that word. */
  private candidate(phrase: number, keyword: Evidence): Candidate {
    const { sums } = this.shares;
    const words = this.index.key(phrase).split(" ");
    const added = words.filter((word) => !keyword.words.includes(word));
    const word = words.length > 1 && added.length === 1 ? this.index.find(added[0]) : NO_PHRASE;
    const worth = word === NO_PHRASE ? 1 : this.specificity(word, Math.max(sums[word], sums[phrase]));
    return {
      phrase,
      words,
      score:
        this.scores[phrase] *
        Math.max(MIN_FOR_FILLER, worth) *
        (added.length < words.length ? WITH_KEYWORD : 1),
    };
  }

  /** Gives a word's place to the phrase that it mostly stands in here, as "rover" yields to "land rover". */
  private absorbWords(candidates: readonly Candidate[]): Candidate[] {
    const { sums } = this.shares;
    const hosts = new Map<string, Candidate>();
    for (const candidate of candidates.toReversed())
      if (candidate.words.length > 1) for (const word of candidate.words) hosts.set(word, candidate);
    return candidates.map((candidate) => {
      const host = candidate.words.length === 1 ? hosts.get(candidate.words[0]) : undefined;
      return host && sums[host.phrase] >= HOST_SHARE * sums[candidate.phrase]
        ? { ...host, score: candidate.score }
        : candidate;
    });
  }

  /** Adds `scale` times each phrase's share of the uses' documents. */
  private addDocuments(uses: readonly Use[], scale: number): void {
    const { shares } = this;
    const { documentPhrases } = this.index;
    let total = 0;
    let squares = 0;
    for (const { postings } of uses) {
      for (const posting of postings) {
        const weight = postingWeight(posting);
        const count = documentPhrases.read(documentOf(posting));
        for (let i = 0; i < count; i++) shares.add(documentPhrases.ids[i], weight);
        total += weight;
        squares += weight * weight;
      }
    }
    const usualWeight = Math.min(1, squares / total);
    for (let i = 0; i < shares.size; i++) {
      const phrase = shares.columns[i];
      const sum = shares.sums[phrase];
      shares.sums[phrase] =
        (scale * Math.max(sum - CAUTION * Math.sqrt(sum * usualWeight), (1 - CAUTION) * sum)) / total;
    }
  }

  private addContent(node: number, scale: number, most: number): void {
    const { offsets, columns, values } = this.index.data.contents;
    // A light category adds too little to the end of its content to matter.
    const end = Math.min(offsets[node + 1], offsets[node] + Math.ceil(most * (1 + 100 * scale)));
    for (let at = offsets[node]; at < end; at++)
      this.shares.add(columns[at], (scale * values[at]) / this.mostRarity);
  }
}
