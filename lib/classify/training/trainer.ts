import type { Associations } from "../../associations/pmi.js";
import type { Engine } from "../../engine/engine.js";
import type { Workers } from "../../parallel/workers.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import type { AnalyzerName } from "../../text/analyzer.js";
import type { WordVectors } from "../../text/word-vectors.js";
import type { Calibration } from "../decoder.js";
import type { FittedModel } from "../method.js";
import type { Corpus } from "./corpus.js";
import type { Split } from "./splits.js";

export interface TrainingContext {
  readonly taxonomy: Taxonomy;
  /** For a label that stands for several nodes equally, those nodes. */
  readonly synonyms?: ReadonlyMap<number, readonly number[]>;
  readonly analyzer: AnalyzerName;
  readonly associations?: Associations;
  readonly wordVectors?: WordVectors;
  readonly engine: Engine;
  readonly workers: Workers;
  readonly onProgress: (stage: string, done?: number) => void;
}

/** A method whose hyperparameters have been chosen on some splits. */
export interface Tuned {
  /** A model of each split's training documents. It may omit the features that its held-out documents do not use. */
  readonly fits: readonly FittedModel[];
  /** Trains on a whole corpus with those hyperparameters, as `refit` does in scikit-learn's GridSearchCV. */
  readonly refit: (corpus: Corpus) => Promise<FittedModel>;
  /** The prior for `calibrate`, and the calibration itself if there are no splits. */
  readonly calibration: Calibration;
}

/** How a method is trained, and what it needs. */
export interface Trainer {
  tune(splits: readonly Split[], context: TrainingContext): Promise<Tuned>;
  readonly usesWordVectors: boolean;
  /** Whether it can learn a category from its name alone. */
  readonly isZeroShot?: boolean;
}
