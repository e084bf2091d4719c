/** Why an ad has no category. */
export const REASONS = ["empty", "no-known-words", "low-confidence"] as const;
export type Reason = (typeof REASONS)[number];

/** The results for a batch of ads, as parallel arrays: ad `i` owns the slots from `i * top`. */
export interface Answers {
  /** How many ads are answered; the arrays may be longer. */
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
}

export function createAnswers(capacity: number, top: number): Answers {
  return {
    count: 0,
    top,
    found: new Int32Array(capacity),
    reasons: new Uint8Array(capacity),
    nodes: new Int32Array(capacity * top),
    scores: new Float64Array(capacity * top),
    confidences: new Float64Array(capacity * top),
  };
}

/** Which words led to an ad's best category, each with its share of the score. */
export interface Explanation {
  /** The ad's own terms. */
  terms: { term: string; share: number }[];
  /** Terms that expansion added. */
  expanded: { term: string; share: number }[];
}
