import type { Expander, ExpansionSettings } from "../associations/expansion.js";
import type { Associations } from "../associations/pmi.js";
import type { Engine, Hits } from "../engine/engine.js";
import type { Workers } from "../parallel/pool.js";
import type { SparseMatrix } from "../sparse/csr.js";
import type { Queries } from "../sparse/queries.js";
import type { Taxonomy } from "../taxonomy/taxonomy.js";
import type { AnalyzerName } from "../text/analyzer.js";
import type { Emphasis } from "../text/vectorizer.js";
import type { Vocabulary } from "../text/vocabulary.js";
import type { WordVectors } from "../text/word-vectors.js";
import type { Calibration } from "./decoder.js";
import type { Corpus } from "./training/corpus.js";

export const METHOD_NAMES = ["auto", "centroid", "knn", "svm"] as const;
export type MethodName = (typeof METHOD_NAMES)[number];

/** What training leaves: everything that turns a text into scores. */
export interface Fit<Weights = unknown> {
  readonly method: MethodName;
  readonly vocabulary: Vocabulary;
  readonly emphasis: Emphasis;
  /** Term × associated term, if there was a query log. */
  readonly associations?: SparseMatrix;
  /** The method's own matrices. */
  readonly weights: Weights;
}

/** A classifier as a model file holds it. */
export interface ClassifierData extends Fit {
  readonly expansion: ExpansionSettings;
  readonly calibration: Calibration;
}

/** Ranks the categories for vectorized ads. */
export interface Scorer {
  /** The taxonomy node that each column of the hits stands for. */
  readonly nodes: Uint32Array;
  /**
   * The best `top` columns for each query, or with `margin`, at least those within it of the best.
   * `exact` turns off every shortcut.
   */
  rank(queries: Queries, top: number, exact: boolean, margin: number): Hits;
  /** Absent if the model has no associations. */
  expander(exact: boolean): Expander | undefined;
  /** What each entry of the first query adds to a column's score. */
  contributions(queries: Queries, column: number): number[];
  close(): void;
}

/** How a method's weights are put to use. */
export interface Method<Weights> {
  /** Throws `MODEL_DAMAGED` unless every index in the weights is within its array. */
  check(fit: Fit<Weights>, nodeCount: number): void;
  scorer(fit: Fit<Weights>, engine: Engine, taxonomy: Taxonomy): Scorer;
}

export interface TrainingContext {
  readonly taxonomy: Taxonomy;
  readonly analyzer: AnalyzerName;
  readonly associations?: Associations;
  readonly wordVectors?: WordVectors;
  /** Where it is already known, the default method does not search for it. */
  readonly emphasis?: Emphasis;
  readonly engine: Engine;
  readonly workers: Workers;
  readonly onProgress: (stage: string, done?: number) => void;
}

/** Documents to train on, and others to judge the result by. */
export interface Split {
  readonly training: Corpus;
  readonly heldOut: Corpus;
  /** Whether `training` is every document, so that what was learnt from it need not be learnt again. */
  readonly isWhole?: boolean;
}

/** A method whose own settings have been chosen on some splits. */
export interface Tuned {
  /** One for each split, which need only be fit to classify its held-out documents. */
  readonly fits: readonly Fit[];
  /** Makes the whole model with the same settings, from every document. */
  readonly refit: (corpus: Corpus) => Promise<Fit>;
  /** What to assume when no documents can be held out. */
  readonly calibration: Calibration;
}

export type Trainer = (splits: readonly Split[], context: TrainingContext) => Promise<Tuned>;
