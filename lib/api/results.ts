import {
  type Explanation,
  languageOfAd,
  type Predictions,
  REASONS,
  type Reason,
} from "../classify/predictions.js";
import { toFourPlaces, toSixPlaces } from "../rounding.js";
import type { Category } from "../taxonomy/category.js";
import type { Taxonomy } from "../taxonomy/taxonomy.js";

export interface ScoredCategory extends Category {
  /** With the default method, the category's probability. With the others, their own score. */
  readonly score: number;
  /** The calibrated chance that the category lies on the true path. */
  readonly confidence: number;
}

export interface Result {
  /** The ad's place in its input, counted from 1. */
  row: number;
  id?: string;
  /** Best first. */
  categories: ScoredCategory[];
  /** Why there are no categories. */
  reason?: Reason;
  /** An ISO 639-1 code, from a model that translates. */
  language?: string;
  /** Only with the option `thorough`: whether the ad went through the sentence encoder. */
  secondOpinion?: boolean;
  explanation?: Explanation;
}

/** One ad's predictions as an object, rounded as the command line prints them. */
export function toResult(
  taxonomy: Taxonomy,
  predictions: Predictions,
  ad: number,
  row: number,
  id: string | undefined,
): Result {
  const categories: ScoredCategory[] = new Array(predictions.found[ad]);
  for (let i = 0, at = ad * predictions.top; i < categories.length; i++, at++) {
    const { id, path, codes } = taxonomy.category(predictions.nodes[at]);
    const score = toSixPlaces(predictions.scores[at]);
    const confidence = toFourPlaces(predictions.confidences[at]);
    categories[i] = codes ? { id, path, codes, score, confidence } : { id, path, score, confidence };
  }
  const result: Result = id === undefined ? { row, categories } : { row, id, categories };
  if (categories.length === 0) result.reason = REASONS[predictions.reasons[ad]];
  const language = languageOfAd(predictions, ad);
  if (language) result.language = language;
  if (predictions.secondOpinions) result.secondOpinion = predictions.secondOpinions[ad] === 1;
  if (predictions.explanations?.[ad]) result.explanation = predictions.explanations[ad];
  return result;
}
