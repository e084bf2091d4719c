/** Why an ad has no category. */
export const REASONS = ["empty", "no-known-words", "low-confidence", "no-product"] as const;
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
  /** Only with the setting `explain`, and then for each ad that has a category. */
  explanations?: (Explanation | undefined)[];
  /** Only from a thorough call: 1 for each ad that had the second opinion. */
  secondOpinions?: Uint8Array;

  constructor(
    capacity: number,
    readonly top: number,
  ) {
    this.found = new Int32Array(capacity);
    this.reasons = new Uint8Array(capacity);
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

/** Which words led to an ad's best category, each with its share of the score. */
export interface Explanation {
  /** The ad's own terms. */
  terms: { term: string; share: number }[];
  /** Terms that expansion added. */
  expanded: { term: string; share: number }[];
}
