import { logOdds, MAX_CANDIDATES } from "./tree-softmax.js";

/** All that a model thinks of a batch of ads, where a prediction keeps only the best of it. Screening reads this. */
export class Posteriors {
  /** How many classes each ad has. Ad `i` owns the slots from `i * MAX_CANDIDATES`, likeliest first. */
  readonly counts: Uint8Array;
  readonly nodes: Int32Array;
  readonly probabilities: Float32Array;
  /** Two for each ad: the slope and the intercept of its Platt scaling. */
  readonly platt: Float32Array;
  /** Ad × flag, dense: log-odds, but for the topic term. */
  readonly flagScores: Float32Array;
  /** 0 for an ad that has only a URL or an advertiser. */
  readonly hasText: Uint8Array;
  /** 1 for an ad in a language that the model does not read, even if a brand settled its category. */
  readonly isUnread: Uint8Array;
  /** 1 for an ad that was read, but was below the `flagFloors`. It has no category. */
  readonly isCleared: Uint8Array;

  constructor(capacity: number, flags: number) {
    this.counts = new Uint8Array(capacity);
    this.nodes = new Int32Array(capacity * MAX_CANDIDATES);
    this.probabilities = new Float32Array(capacity * MAX_CANDIDATES);
    this.platt = new Float32Array(2 * capacity);
    this.flagScores = new Float32Array(capacity * flags);
    this.hasText = new Uint8Array(capacity);
    this.isUnread = new Uint8Array(capacity);
    this.isCleared = new Uint8Array(capacity);
  }
}

export function plattScale(probability: number, slope: number, intercept: number): number {
  return 1 / (1 + Math.exp(-slope * logOdds(probability) - intercept));
}

/** The calibrated chance that an ad lies among classes that hold this much of its probability. */
export function confidenceOf(platt: Float32Array, ad: number, probability: number): number {
  return plattScale(Math.min(1, probability), platt[2 * ad], platt[2 * ad + 1]);
}
