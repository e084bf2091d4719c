import type { Posteriors } from "./posteriors.js";

/** Why an ad has no category. */
export const REASONS = [
  "empty",
  "no-known-words",
  "low-confidence",
  "no-product",
  "unsupported-language",
] as const;
export type Reason = (typeof REASONS)[number];

/** The results for a batch of ads, as parallel arrays: ad `i` owns the slots from `i * top`. */
export class Predictions {
  /** How many ads there are; the arrays may be longer. */
  count = 0;
  /** How many of each ad's slots are filled. */
  readonly found: Int32Array;
  /** An index into `REASONS`, for each ad whose `found` is 0. */
  readonly reasons: Uint8Array;
  /** Node numbers in the model's taxonomy, best first. */
  readonly nodes: Int32Array;
  readonly scores: Float64Array;
  readonly confidences: Float64Array;
  /** Each ad's language, as an index into `languageCodes`. */
  readonly languages: Uint8Array;
  /** Absent if the model has no dictionary. */
  languageCodes?: readonly string[];
  /** Only with the setting `explain`, and then for each ad that has a category. */
  explanations?: (Explanation | undefined)[];
  /** Only from a thorough call: 1 for each ad that had the second opinion. */
  secondOpinions?: Uint8Array;
  /** Only with the setting of that name. */
  posteriors?: Posteriors;

  constructor(
    capacity: number,
    readonly top: number,
  ) {
    this.found = new Int32Array(capacity);
    this.reasons = new Uint8Array(capacity);
    this.languages = new Uint8Array(capacity);
    this.nodes = new Int32Array(capacity * top);
    this.scores = new Float64Array(capacity * top);
    this.confidences = new Float64Array(capacity * top);
  }
}

/** Room for `count` ads: `reused` itself if it is large enough. */
export function predictionsFor(count: number, top: number, reused?: Predictions): Predictions {
  const predictions =
    reused?.top === top && reused.found.length >= count ? reused : new Predictions(count, top);
  predictions.count = count;
  return predictions;
}

/** An ad's language, unless the model tells none, or the ad has no word to tell it by. */
export function languageOfAd(
  { languageCodes, languages, found, reasons }: Predictions,
  ad: number,
): string | undefined {
  const isUnread = found[ad] === 0 && languages[ad] === 0 && reasons[ad] <= REASONS.indexOf("no-known-words");
  return isUnread ? undefined : languageCodes?.[languages[ad]];
}

/** Which words led to an ad's best category, each with its share of the score. */
export interface Explanation {
  /** The ad's own terms. */
  terms: { term: string; share: number }[];
  /** Terms that expansion added. */
  expanded: { term: string; share: number }[];
}
