import { range } from "../arrays.js";
import type { Settings } from "../classify/options.js";
import type { Predictions } from "../classify/predictions.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import { selectTexts, type TextBatch } from "../text/text-batch.js";

const STEPS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95];

/** The values of `minConfidence` to compare: the one asked for, then stricter ones. */
export function thresholdsFrom(minConfidence: number): number[] {
  return [minConfidence, ...STEPS.filter((step) => step > minConfidence)];
}

export interface Predictor {
  predict(texts: TextBatch, settings: Settings): Predictions;
}

export interface ThresholdPredictions {
  readonly predictions: Predictions;
  /** For each threshold, every ad's prediction, or `ROOT`. */
  readonly nodes: readonly Int32Array[];
}

/** Classifies all the ads once, and at each stricter threshold only those whose confidence is below it. */
export function predictAtThresholds(
  classifier: Predictor,
  texts: TextBatch,
  settings: Settings,
): ThresholdPredictions {
  const ads = range(texts.ends.length);
  const latest = new Int32Array(ads.length);
  const confidences = new Float64Array(ads.length);
  const record = (predictions: Predictions, asked: readonly number[]): Int32Array => {
    asked.forEach((ad, i) => {
      latest[ad] = predictions.found[i] > 0 ? predictions.nodes[i * predictions.top] : ROOT;
      confidences[ad] = predictions.confidences[i * predictions.top];
    });
    return latest.slice();
  };

  const predictions = classifier.predict(texts, settings);
  const nodes = [record(predictions, ads)];

  for (const minConfidence of thresholdsFrom(settings.minConfidence).slice(1)) {
    const unsure = ads.filter((ad) => latest[ad] !== ROOT && confidences[ad] < minConfidence);
    nodes.push(
      record(classifier.predict(selectTexts(texts, unsure), { ...settings, minConfidence }), unsure),
    );
  }
  return { predictions, nodes };
}
