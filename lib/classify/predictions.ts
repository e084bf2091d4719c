/** Why an ad has no category. */
export const REASONS = ["empty", "no-known-words", "low-confidence"] as const;
export type Reason = (typeof REASONS)[number];

/** The results for a batch of ads, as parallel arrays: ad `i` owns the slots from `i * top`. */
export interface Predictions {
  /** How many ads there are; the arrays may be longer. */
  count: number;
  readonly top: number;
  /** How many of each ad's slots are filled. */
  readonly found: Int32Array;
  /** An index into `REASONS`, for each ad whose `found` is 0. */
  readonly reasons: Uint8Array;
  /** Node numbers in the model's taxonomy, best first. */
  readonly nodes: Int32Array;
  readonly scores: Float64Array;
  readonly confidences: Float64Array;
  /** Only with the setting `explain`, and then for each ad that has a category. */
  explanations: (Explanation | undefined)[] | undefined;
}

/** Room for `count` ads: `reused` itself if it is large enough. */
export function predictionsFor(count: number, top: number, reused?: Predictions): Predictions {
  if (reused?.top === top && reused.found.length >= count) {
    reused.count = count;
    return reused;
  }
  return {
    count,
    top,
    found: new Int32Array(count),
    reasons: new Uint8Array(count),
    nodes: new Int32Array(count * top),
    scores: new Float64Array(count * top),
    confidences: new Float64Array(count * top),
    explanations: undefined,
  };
}

/** Which words led to an ad's best category, each with its share of the score. */
export interface Explanation {
  /** The ad's own terms. */
  terms: { term: string; share: number }[];
  /** Terms that expansion added. */
  expanded: { term: string; share: number }[];
}
