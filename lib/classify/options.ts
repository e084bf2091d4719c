import type { ExpansionSettings } from "../associations/expansion.js";
import { fraction, wholeNumber } from "../check-options.js";

export interface ClassifyOptions {
  /** How many categories to give, up to 1,000. Default 1. */
  readonly top?: number;
  /** Query expansion's weight, from 0 to 1: (1 − α) · ad + α · associated terms. By default, what the build chose. */
  readonly alpha?: number;
  /** Only terms with this share of the ad's largest weight are expanded. The model's own is 0.2 unless tuned. */
  readonly minWeight?: number;
  /** How many associations of each term are used. The model's own is 100 unless tuned. */
  readonly topN?: number;
  /** Falls back on the prediction's deepest ancestor with this confidence, or gives no category. Default 0. */
  readonly minConfidence?: number;
  /**
   * Turns off approximate search. Past 2,048 classes and groups, the default method may still skip classes
   * that have no weight for any of the ad's features, as it did when it was calibrated.
   */
  readonly exact?: boolean;
  /** Adds the words that decided each prediction. */
  readonly explain?: boolean;
}

/** The options, checked and complete. */
export type Settings = Required<ClassifyOptions>;

export const MAX_TOP = 1000;

export function resolveOptions(options: ClassifyOptions, defaults: ExpansionSettings): Settings {
  return {
    top: wholeNumber("top", options.top, 1, MAX_TOP) ?? 1,
    alpha: fraction("alpha", options.alpha) ?? defaults.alpha,
    minWeight: fraction("minWeight", options.minWeight) ?? defaults.minWeight,
    topN: wholeNumber("topN", options.topN, 1) ?? defaults.topN,
    minConfidence: fraction("minConfidence", options.minConfidence) ?? 0,
    exact: options.exact === true,
    explain: options.explain === true,
  };
}
