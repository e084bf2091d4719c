import type { Category } from "../taxonomy/category.js";

export const WEIGHTINGS = ["auto", "df", "scf", "lcf", "jaccard"] as const;
export type Weighting = (typeof WEIGHTINGS)[number];

export interface SuggestOptions {
  /** How many keywords to give for each sense, up to 1,000. Default 10. */
  readonly top?: number;
  /** Gives one list over all senses. */
  readonly flat?: boolean;
  /** A category's path or id. Gives one list, for the keyword as it is used in that subtree. */
  readonly under?: string;
  /** Default `auto`. The others are the published weightings and their baseline. */
  readonly weighting?: Weighting;
  /** Gives each sense its `negatives`. */
  readonly negatives?: boolean;
}

export interface Keyword {
  readonly text: string;
  readonly score: number;
}

/** A part of the hierarchy, cut down to the concepts that a keyword matched and the ancestors that join them. */
export interface ConceptTree {
  /** Null for the root. */
  readonly concept: Category | null;
  /** The keyword's total weight at and below the concept. With `auto`, its mentions weighted by prominence. */
  readonly weight: number;
  readonly children: ConceptTree[];
}

export interface Sense {
  /** Null in a flat list, and for the `jaccard` weighting without `under`. */
  readonly concept: Category | null;
  readonly weight: number;
  /** Best first. */
  readonly keywords: Keyword[];
  /** Keywords of the other senses that share no word with this one's, but for the keyword itself. */
  negatives?: string[];
  readonly tree: ConceptTree;
}

/** How a keyword was tied to concepts. */
export type MatchedBy = "phrase" | "words" | "associations" | "classification";

export type NoSuggestionReason = "empty" | "no-known-words" | "not-under-category" | "no-related-phrases";

export interface Suggestion {
  readonly keyword: string;
  /** Strongest first. */
  readonly senses: Sense[];
  readonly matchedBy?: MatchedBy;
  /** Why there are no senses. */
  readonly reason?: NoSuggestionReason;
}

export interface ConceptOptions {
  /** How many phrases of the content to give, up to the 200 that it has. Default 20. */
  readonly top?: number;
}

export interface ConceptView {
  /** Null for the root. */
  readonly concept: Category | null;
  /** How many documents its subtree holds. */
  readonly documents: number;
  /** Its phrases, by DF-ICF. */
  readonly content: Keyword[];
  readonly children: (Category & { readonly documents: number })[];
}
