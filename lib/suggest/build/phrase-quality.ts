// Phrase quality: rules over corpus statistics, with no tagger. Their numbers were set by judgment, not fitted.

import { hasEnglishGrammar } from "../../text/function-words.js";
import type { NGramStats } from "./n-gram-stats.js";
import type { NGram, SuffixArray } from "./suffix-array.js";
import type { TokenStream } from "./token-stream.js";

/** An n-gram that is nested in one longer n-gram this often is a fragment, as "nile" is of "west nile". */
const MAX_NESTED_SHARE = 0.8;
const MIN_DOCUMENTS_FOR_TOPICALITY = 12;
/** Below this, an n-gram is boilerplate. */
const MIN_TOPICALITY = 0.25;
/** A word that comes before a determiner this often is taken for a verb. */
const VERB_SHARE = 0.12;
const HAS_LETTER = /\p{L}/u;
const LETTER_OR_QUANTITY = /^[a-z]$|^\d[\d.,]*[a-z]{0,3}$/;

/** Rates how good a keyword an n-gram makes, whatever the topic, from 0 to 1. */
export class PhraseQuality {
  private readonly wordCounts: Uint32Array;
  /** The smoothed share of a word's occurrences that come before a stop: high for nouns, low for adjectives. */
  private readonly endShares: Float32Array;
  private readonly isVerb: Uint8Array;
  /** Adverbs and past participles. */
  private readonly isModifier: Uint8Array;
  private readonly topicalities: Float32Array;
  /** The probability that two documents drawn at random have the same category. */
  private readonly baseRate: number;
  private wordTotal = 0;
  /** `listWeight` of the whole corpus: 1 if it is made of keyword lists, 0 if of prose. */
  private readonly corpusListWeight: number;

  constructor(
    private readonly stream: TokenStream,
    suffixes: SuffixArray,
    private readonly stats: NGramStats,
    private readonly maxPhrase: number,
  ) {
    const { nodes } = stats;
    let pairs = 0;
    for (let document = 1, inNode = 0; document < nodes.length; document++) {
      inNode = nodes[document] === nodes[document - 1] ? inNode + 1 : 0;
      pairs += 2 * inNode;
    }
    this.baseRate = pairs / Math.max(1, nodes.length * (nodes.length - 1));
    const { keys, analyzer, hasKey } = stream;
    this.wordCounts = new Uint32Array(keys.length);
    this.endShares = new Float32Array(keys.length);
    this.isVerb = new Uint8Array(keys.length);
    this.topicalities = new Float32Array(keys.length);
    this.isModifier = Uint8Array.from(
      keys,
      (key) => +(hasEnglishGrammar(analyzer) && lemmas(key).some(hasKey)),
    );
    let inItem = 0;
    suffixes.walk((unigram) => {
      const word = this.wordAt(unigram, 0);
      if (stats.isStop[word]) return false;
      stats.measure(unigram);
      this.wordTotal += stats.count;
      inItem += stats.inItem;
      this.wordCounts[word] = stats.count;
      this.endShares[word] = (stats.beforeStop + 0.5) / (stats.count + 1);
      this.isVerb[word] = +(stats.beforeDeterminer > VERB_SHARE * stats.count + 1);
      this.topicalities[word] = this.topicality();
      return false;
    });
    this.corpusListWeight = listWeight(inItem, this.wordTotal);
  }

  /** A negative index counts from the end. */
  wordAt({ starts, from, length }: NGram, index: number): number {
    return this.stream.wordOfForm[this.stream.forms[starts[from] + (index < 0 ? length + index : index)]];
  }

  /** Noun-likeness × topicality × search demand × share of non-duplicates. `stats` must have measured the n-gram. */
  of(nGram: NGram): number {
    const { stats } = this;
    const first = this.wordAt(nGram, 0);
    const last = this.wordAt(nGram, -1);
    if (stats.isStop[first] || stats.isStop[last]) return 0;
    const standsAlone = stats.asItem + stats.asHeading + stats.searches > 0;
    if (stats.nested >= MAX_NESTED_SHARE * stats.count && !standsAlone && this.maxPhrase > 1) return 0;
    const shape = nGram.length === 1 ? this.wordShape(first) : this.phraseShape(nGram, first, last);
    const topicality = shape > 0 ? this.topicality() : 0;
    if (topicality < MIN_TOPICALITY) return 0;
    const demand = 1 - 0.5 / (1 + Math.log1p(stats.searches));
    return shape * topicality * demand * (1 - (standsAlone ? 0 : stats.duplicated / (stats.count - 0.9)));
  }

  /** How much a word behaves like a noun that is a keyword by itself. */
  private wordShape(word: number): number {
    const { betweenStops, count, inItem, asItem, searches } = this.stats;
    if (LETTER_OR_QUANTITY.test(this.stream.keys[word])) return 0;
    const independence = ((betweenStops + 0.1) / (count + 1)) ** 0.4;
    // In keyword lists, a word that is seldom a whole item is only a part of keywords.
    const inLists = Math.max(this.corpusListWeight, listWeight(inItem, count));
    const asPart = inLists * Math.max(0, 1 - (3 * (asItem + searches)) / count);
    const partOfSpeech = this.isVerb[word] || this.isModifier[word] ? 0.25 : 1;
    return (0.2 + 0.6 * independence) * (1 - 0.95 * asPart) * partOfSpeech;
  }

  /** How much several words behave like a noun phrase. */
  private phraseShape(nGram: NGram, first: number, last: number): number {
    const { documents, count, asItem, asHeading, asAside, betweenStops, beforeStop, searches } = this.stats;
    if (documents < 2 && asItem + asHeading + asAside + searches === 0) return 0;
    const { keys } = this.stream;
    let connectives = 0;
    let topicality = 0;
    let hasLetter = false;
    let hasAnd = false;
    for (let i = 0; i < nGram.length; i++) {
      const word = this.wordAt(nGram, i);
      if (this.stats.isStop[word]) {
        const rank = this.stats.connectives.indexOf(keys[word]);
        if (rank < 0) return 0;
        connectives += rank === 0 ? 0.3 : 1;
        hasAnd ||= keys[word] === "and";
      } else {
        topicality = Math.max(topicality, this.topicalities[word]);
        hasLetter ||= HAS_LETTER.test(keys[word]);
      }
    }
    if (!hasLetter) return 0;
    if (asItem + searches > 0) return (asItem + searches > 1 ? 1 : 0.8) * (hasAnd ? 0.6 : 1);

    // Unless it is ever a heading or aside, it needs count ≥ 2.5 · count(first) · count(last) / N and a noun's ending.
    const isCollocation = count >= 2.5 * ((this.wordCounts[first] * this.wordCounts[last]) / this.wordTotal);
    const endsAsNoun = betweenStops > 0 && beforeStop >= 0.2 * count && this.endShares[last] >= 0.2;
    if (asHeading + asAside === 0 && !(isCollocation && endsAsNoun)) return 0;
    const isClause =
      this.isVerb[first] || this.isModifier[last] || (this.isModifier[first] && connectives > 0);
    if ((isClause && asHeading < 2) || (documents < 2 && connectives >= 1)) return 0;
    const support = documents / (documents + 1.5);
    const opening = this.topicalities[first] < MIN_TOPICALITY || !HAS_LETTER.test(keys[first]) ? 0.5 : 1;
    const unlisted = 1 - 0.9 * this.corpusListWeight;
    return support * opening * unlisted * Math.max(topicality, 0.3) * (hasAnd ? 0.3 : 0.5 ** connectives);
  }

  /**
   * Compares the probability that two of the n-gram's documents share a category (Simpson's index) with the base
   * rate. 0 if they are equal, as for boilerplate. It saturates at 1 once rate / base is 6 or Cohen's kappa,
   * (rate − base) / (1 − base), is 0.3. With too few documents it is 1.
   */
  private topicality(): number {
    const { documents, sameCategoryPairs } = this.stats;
    const { baseRate } = this;
    const pairs = documents * (documents - 1);
    if (documents < MIN_DOCUMENTS_FOR_TOPICALITY || baseRate > 0.9 || pairs * baseRate < 0.5) return 1;
    const rate = sameCategoryPairs / pairs;
    const kappa = (rate - baseRate) / (1 - baseRate);
    return Math.min(1, Math.max(0, Math.log(rate / baseRate) / Math.log(6), kappa / 0.3));
  }
}

/** Grows with the share of occurrences that are in the items of lists, to 1 at 40%. */
function listWeight(inItem: number, count: number): number {
  return Math.min(1, (2.5 * inItem) / Math.max(1, count));
}

/** The lemmas that a word could have, if it were an English adverb or past participle. */
function lemmas(key: string): string[] {
  if (!/...ly$|..[^e]ed$/.test(key)) return [];
  const base = key.slice(0, -2);
  const plain = base.replace(/i$/, "y");
  return key.endsWith("ly") ? [plain] : [plain, `${base}e`, base.replace(/(.)\1$/, "$1")];
}
