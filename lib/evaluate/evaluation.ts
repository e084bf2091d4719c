/** Hierarchical precision, recall and their harmonic mean, and the share of predictions that are exactly a label. */
export interface Scores {
  readonly hP: number;
  readonly hR: number;
  readonly hF: number;
  readonly accuracy: number;
}

/** Support, predictions, precision and recall of some categories. Each counts the categories below it too. */
export interface Agreement {
  readonly actual: number;
  readonly predicted: number;
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
}

export interface LevelResult extends Agreement {
  /** 1 for the top level. */
  readonly level: number;
}

export interface CategoryResult extends Agreement {
  readonly id: string;
  readonly path: readonly string[];
}

/** A prediction off the true path, and the label nearest to it. */
export interface Confusion {
  readonly count: number;
  readonly actual: readonly string[];
  readonly predicted: readonly string[];
}

/** What one value of `minConfidence` gives. */
export interface Tradeoff extends Omit<Scores, "accuracy"> {
  readonly minConfidence: number;
  readonly coverage: number;
  /** The share of predictions that lie on a true path. */
  readonly precision: number;
}

/** The predictions whose confidence is from `from` up to `to`. */
export interface ReliabilityBin {
  readonly from: number;
  readonly to: number;
  readonly count: number;
  /** Their mean confidence. */
  readonly confidence: number;
  /** The share of them that lie on a true path. */
  readonly precision: number;
}

/** How well a model's predictions agree with some documents' labels. A ratio with a denominator of 0 is 0. */
export interface Evaluation extends Scores {
  readonly count: number;
  /** With `top` above 1: the share of documents with a label among their top-k predictions. */
  readonly topAccuracy?: number;
  /** The share of documents that got a prediction. */
  readonly coverage: number;
  /** With `thorough`: the share of documents that had the second opinion. */
  readonly secondOpinions?: number;
  /** Expected calibration error: the bins' gaps between confidence and precision, weighted by their counts. */
  readonly calibrationError: number;
  /** Documents with a label whose path the taxonomy lacks, in whole or in part. Those levels are false negatives. */
  readonly unknownLabels: number;
  readonly levels: readonly LevelResult[];
  /** Every category that was true or was predicted, in the order of their paths. */
  readonly categories: readonly CategoryResult[];
  /** The commonest first. */
  readonly confusions: readonly Confusion[];
  readonly tradeoffs: readonly Tradeoff[];
  /** Those of ten bins of equal width that hold a prediction. */
  readonly reliability: readonly ReliabilityBin[];
}

export function share(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}
