import { fraction, wholeNumber } from "../check-options.js";
import type { Reason } from "../classify/predictions.js";
import { checkPolicy } from "../screen/policy.js";
import type { Category } from "../taxonomy/category.js";

export interface MatchOptions {
  /** How many ads to give, up to 1,000. Default 5. */
  readonly top?: number;
  /** Up to 1,000 flags, or categories by path, name or id. Only ads that `screen` would allow are given. */
  readonly block?: readonly string[];
  /** Makes `block` a list of IAB ids, as OpenRTB's `bcat` is, in the taxonomy with this number. */
  readonly cattax?: number;
  /** The share of the score that goes to shared words, from 0 to 1. Default 0.2. */
  readonly termWeight?: number;
  /** Leaves out ads that score less. Default 0.02. */
  readonly minScore?: number;
  /** Scores every ad, where a large inventory would be shortlisted. */
  readonly exact?: boolean;
}

export interface Match {
  /** The ad's place in the inventory, counted from 1. */
  readonly row: number;
  readonly id?: string;
  /** The start of the ad's text. */
  readonly text: string;
  /** From 0 to 1: (1 - termWeight) · `why.nearness` + termWeight · `why.similarity`. */
  readonly score: number;
  /** Null if the model knows none of the ad's words, or the ad is only filler or placeholder text. */
  readonly category: Category | null;
  readonly why: {
    /** Where the page and the ad meet in the taxonomy, or null if they do not. */
    readonly topic: Category | null;
    /** From 0 to 1: how near their categories are and, in a model that has them, their embeddings. */
    readonly nearness: number;
    /** The words that they share, weightiest first. */
    readonly terms: string[];
    readonly similarity: number;
  };
}

export interface MatchResult {
  /** What the page is about, with each category's share of it. */
  readonly categories: (Category & { readonly share: number })[];
  /** Best first. */
  readonly matches: Match[];
  /** Why there are no matches. */
  readonly reason?: Extract<Reason, "empty" | "no-known-words"> | "no-related-ads";
}

export type MatchSettings = Required<Omit<MatchOptions, "cattax">> & Pick<MatchOptions, "cattax">;

export const MAX_MATCHES = 1000;

export function resolveMatchOptions(options: MatchOptions): MatchSettings {
  const { block = [], cattax } = checkPolicy(options);
  return {
    top: wholeNumber("top", options.top, 1, MAX_MATCHES) ?? 5,
    block,
    cattax,
    // bench/match/fit.ts sweeps this default.
    termWeight: fraction("termWeight", options.termWeight) ?? 0.2,
    minScore: fraction("minScore", options.minScore) ?? 0.02,
    exact: options.exact === true,
  };
}
