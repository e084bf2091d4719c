import type { Associations } from "../../associations/pmi.js";
import type { Engine } from "../../engine/engine.js";
import type { Workers } from "../../parallel/workers.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import type { AnalyzerName } from "../../text/analyzer.js";
import type { FieldWeights } from "../../text/vectorizer.js";
import type { WordVectors } from "../../text/word-vectors.js";
import type { Calibration } from "../decoder.js";
import type { Fit } from "../method.js";
import type { Corpus } from "./corpus.js";

export interface TrainingContext {
  readonly taxonomy: Taxonomy;
  readonly analyzer: AnalyzerName;
  readonly associations?: Associations;
  readonly wordVectors?: WordVectors;
  /** Where it is already known, the default method does not search for it. */
  readonly fieldWeights?: FieldWeights;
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
