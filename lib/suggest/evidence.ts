import { ROOT } from "../taxonomy/taxonomy.js";
import { FUNCTION_WORDS, hasEnglishGrammar } from "../text/function-words.js";
import { type ConceptIndex, NO_PHRASE } from "./concept-index.js";
import { documentOf, intersection, union } from "./postings.js";
import type { MatchedBy } from "./suggestion.js";

/** What the rest of a model knows about a keyword that no document holds. */
export interface Fallbacks {
  /** The terms that people search for together with it, strongest first. */
  associations(keyword: string, top: number): string[];
  /** Its likeliest category, if it has one. */
  classify(keyword: string): { node: number; confidence: number } | undefined;
}

/** The documents, or failing those the category, that a keyword was matched to. */
export interface Evidence {
  readonly matchedBy: MatchedBy;
  /** The keys of its words. */
  readonly words: readonly string[];
  /** The keyword itself, or `NO_PHRASE`. */
  readonly phrase: number;
  readonly postings: Uint32Array;
  /** Its predicted category, if it was matched by classification. */
  readonly node?: number;
}

/** A keyword in fewer documents than this also matches those of its plural or singular. */
const ENOUGH_DOCUMENTS = 30;
/** The classifier's category beats partial matches from HIGH_CONFIDENCE, and is a last resort from MIN_CONFIDENCE. */
const HIGH_CONFIDENCE = 0.5;
const MIN_CONFIDENCE = 0.2;
const MAX_ASSOCIATIONS = 10;
const NONE = new Uint32Array(0);

/** Ties keywords to documents: by the phrase itself or else by its words, its associations or its category. */
export class EvidenceFinder {
  constructor(
    private readonly index: ConceptIndex,
    private readonly fallbacks: Fallbacks,
  ) {}

  /** With `isLiteral`, a known phrase does not match its plural or singular. */
  find(keyword: string, words: readonly string[], isLiteral: boolean): Evidence | undefined {
    const key = words.join(" ");
    const phrase = this.index.find(key);
    const by = (matchedBy: MatchedBy, postings: Uint32Array, node?: number): Evidence | undefined =>
      postings.length > 0 || node !== undefined ? { matchedBy, words, phrase, postings, node } : undefined;
    const own =
      isLiteral && phrase !== NO_PHRASE ? this.postingsOf(phrase) : this.postingsOfVariants(key, phrase);
    if (own.length > 0) return by("phrase", own);

    const lists = [...new Set(words)]
      .filter((word) => !(hasEnglishGrammar(this.index.analyzer) && FUNCTION_WORDS.has(word)))
      .map((word) => this.postingsOfVariants(word));
    if (lists.length === 0) return undefined;
    const withAll = lists.reduce(intersection);
    if (withAll.length > 0) return by("words", withAll);

    const predicted = this.fallbacks.classify(keyword);
    if (predicted && predicted.confidence >= HIGH_CONFIDENCE) {
      const inside = lists.map((list) => this.under(predicted.node, list));
      return by("classification", relaxedIntersection(inside), predicted.node);
    }
    return (
      by("words", relaxedIntersection(lists)) ??
      by("associations", this.associated(keyword)) ??
      (predicted && predicted.confidence >= MIN_CONFIDENCE
        ? by("classification", NONE, predicted.node)
        : undefined)
    );
  }

  /** The postings whose documents lie in a subtree. */
  under(top: number, postings: Uint32Array): Uint32Array {
    if (top === ROOT) return postings;
    const { documentNodes, taxonomy } = this.index;
    return postings.filter((posting) => {
      const count = documentNodes.read(documentOf(posting));
      for (let i = 0; i < count; i++) if (taxonomy.contains(top, documentNodes.ids[i])) return true;
      return false;
    });
  }

  private postingsOf(phrase: number): Uint32Array {
    if (phrase === NO_PHRASE) return NONE;
    const count = this.index.postings.read(phrase);
    return this.index.postings.ids.slice(0, count);
  }

  private postingsOfVariants(key: string, phrase = this.index.find(key)): Uint32Array {
    const own = this.postingsOf(phrase);
    if (own.length >= ENOUGH_DOCUMENTS || this.index.analyzer.language !== "en") return own;
    const { qualities } = this.index.data.phrases;
    const others = variantsOf(key)
      .map((form) => this.index.find(form))
      .filter((other) => other !== NO_PHRASE && (own.length === 0 || qualities[other] > 0));
    return others.map((other) => this.postingsOf(other)).reduce(union, own);
  }

  /** The documents that hold two of a keyword's associations, or else those of its strongest. */
  private associated(keyword: string): Uint32Array {
    const lists = this.fallbacks
      .associations(keyword, MAX_ASSOCIATIONS)
      .map((term) => this.postingsOfVariants(term))
      .filter((list) => list.length > 0);
    const pairs = lists.flatMap((list, i) => lists.slice(0, i).map((other) => intersection(list, other)));
    const withSeveral = pairs.reduce(union, NONE);
    return withSeveral.length > 0 ? withSeveral : (lists[0] ?? NONE);
  }
}

/** Candidates for a key's English plural or singular, and for its spelling without spaces. Wrong ones match nothing. */
function variantsOf(key: string): string[] {
  const joined = key.includes(" ") ? [key.replaceAll(" ", "")] : [];
  if (key.length < 3) return joined;
  if (key.endsWith("ies")) return [`${key.slice(0, -3)}y`, key.slice(0, -1), ...joined];
  if (/(?:s|x|z|ch|sh|o)es$/.test(key)) return [key.slice(0, -2), key.slice(0, -1), ...joined];
  if (/(?:ss|us|x|z|ch|sh)$/.test(key)) return [`${key}es`, ...joined];
  if (key.endsWith("s")) return [key.slice(0, -1), ...joined];
  return [/[^aeiou]y$/.test(key) ? `${key.slice(0, -1)}ies` : `${key}s`, ...joined];
}

/** Intersects posting lists from the shortest up, and skips any that would leave nothing. */
function relaxedIntersection(lists: readonly Uint32Array[]): Uint32Array {
  const [rarest = NONE, ...others] = lists
    .filter((list) => list.length > 0)
    .sort((left, right) => left.length - right.length);
  return others.reduce((kept, list) => {
    const both = intersection(kept, list);
    return both.length > 0 ? both : kept;
  }, rarest);
}
