import type { Expander, ExpansionSettings } from "../associations/expansion.js";
import type { Engine, Hits } from "../engine/engine.js";
import type { SparseMatrix } from "../sparse/csr.js";
import type { Queries } from "../sparse/queries.js";
import type { Taxonomy } from "../taxonomy/taxonomy.js";
import type { FieldWeights } from "../text/vectorizer.js";
import type { Vocabulary } from "../text/vocabulary.js";
import type { Calibration } from "./decoder.js";
import type { Flags } from "./flags/flags.js";
import type { ProductFilter } from "./product-filter.js";

export const METHOD_NAMES = ["auto", "centroid", "knn", "svm"] as const;
export type MethodName = (typeof METHOD_NAMES)[number];

/** What training leaves: everything that turns a text into scores. */
export interface FittedModel<Weights = unknown> {
  readonly method: MethodName;
  readonly vocabulary: Vocabulary;
  readonly fieldWeights: FieldWeights;
  /** Term × associated term, if there was a query log. */
  readonly associations?: SparseMatrix;
  /** Only in a model of the starter's topics. */
  readonly productFilter?: ProductFilter;
  /** The method's own matrices. */
  readonly weights: Weights;
}

/** A classifier as a model file holds it. */
export interface ClassifierData extends FittedModel {
  readonly expansion: ExpansionSettings;
  readonly calibration: Calibration;
  readonly flags?: Flags;
}

/** Ranks the categories for vectorized ads. */
export interface Scorer {
  /** The taxonomy node that each column of the hits stands for. */
  readonly nodes: Uint32Array;
  /**
   * Each query's best columns, `top` at most. Those more than `margin` below the best may be left out.
   * `exact` turns off every shortcut but the default method's `fullScanThreshold`.
   */
  rank(queries: Queries, top: number, exact: boolean, margin: number): Hits;
  /** Absent if the model has no associations. */
  expander(exact: boolean): Expander | undefined;
  /** What each entry of the first query adds to a column's score. */
  contributions(queries: Queries, column: number): number[];
  close(): void;
}

/** A method's prediction side: it validates the weights and makes a scorer of them. */
export interface Method<Weights> {
  /** If true, results report softmax probabilities. Otherwise they report the method's raw scores. */
  readonly scoresAreLogits?: boolean;
  /** Whether `GibberishFilter` runs. It is off for the baselines, which as published do not reject texts. */
  readonly filtersGibberish?: boolean;
  /** Throws `MODEL_DAMAGED` unless every index in the weights is within its array. */
  check(fit: FittedModel<Weights>, nodeCount: number): void;
  scorer(fit: FittedModel<Weights>, engine: Engine, taxonomy: Taxonomy): Scorer;
}
