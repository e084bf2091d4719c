import type { Hits } from "../engine/engine.js";
import type { Vectorizer } from "../text/vectorizer.js";

/**
 * A logistic regression for whether an ad names a product. The starter's term weights are high for words that do, so
 * such an ad has a long vector for its number of terms. Confidence alone hardly tells, as every query has unit length.
 */
export interface ProductFilter {
  /** The weights of ln(the vector's length before it is normalised), ln(its entries), its product share and its top logit. */
  readonly length: number;
  readonly entries: number;
  readonly share: number;
  readonly topLogit: number;
  readonly intercept: number;
  /** An ad that passes may still name none, so this times ln P(it names one) is added to the log-odds of its confidence. */
  readonly confidence: number;
}

/** An ad whose best class leads the next by this many logits passes, as one that the user has labelled does. */
const CLEAR_LEAD = 2;

/** For the ad whose hits are from `first` up to `end`. */
export function hasClearLead({ scores }: Hits, first: number, end: number): boolean {
  return end === first + 1 || scores[first] - scores[first + 1] >= CLEAR_LEAD;
}

/** For a model whose confidence has been fitted again, by Platt scaling alone. */
export function withoutDoubt(filter: ProductFilter | undefined): ProductFilter | undefined {
  return filter && { ...filter, confidence: 0 };
}

/** What `confidence` multiplies: ln P(product), at a temperature that lets doubt reach well past the threshold. */
export function logDoubt(odds: number): number {
  return -Math.log(1 + Math.exp(-odds / 3));
}

/** The log-odds that an ad names a product, but for the term of its top logit. */
export function productOdds(
  filter: ProductFilter,
  { length, productShare }: Vectorizer,
  entries: number,
): number {
  const ofSize = filter.length * Math.log(length) + filter.entries * Math.log(entries);
  return ofSize + filter.share * productShare + filter.intercept;
}
