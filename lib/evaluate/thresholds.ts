import { range } from "../arrays.js";
import type { Classifier, Settings } from "../classify/classifier.js";
import { type Answers, createAnswers } from "../classify/predictions.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import { selectTexts, type TextBatch } from "../text/text-batch.js";

const STEPS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95];

/** The least confidences to compare: the one asked for, then stricter ones. */
export function thresholdsFrom(minConfidence: number): number[] {
  return [minConfidence, ...STEPS.filter((step) => step > minConfidence)];
}

export interface Verdicts {
  readonly answers: Answers;
  /** For each threshold, every ad's answer, or `ROOT`. */
  readonly nodes: readonly Int32Array[];
}

/** Classifies ads as asked, and at each stricter threshold those again whose answer falls short of it. */
export function verdictsOn(classifier: Classifier, texts: TextBatch, settings: Settings): Verdicts {
  const ads = range(texts.ends.length);
  const latest = new Int32Array(ads.length);
  const confidences = new Float64Array(ads.length);
  const record = (answers: Answers, asked: readonly number[]): Int32Array => {
    asked.forEach((ad, i) => {
      latest[ad] = answers.found[i] > 0 ? answers.nodes[i * answers.top] : ROOT;
      confidences[ad] = answers.confidences[i * answers.top];
    });
    return latest.slice();
  };

  const answers = classifier.classify(texts, settings, createAnswers(ads.length, settings.top));
  const nodes = [record(answers, ads)];
  const again = createAnswers(ads.length, settings.top);
  for (const minConfidence of thresholdsFrom(settings.minConfidence).slice(1)) {
    const unsure = ads.filter((ad) => latest[ad] !== ROOT && confidences[ad] < minConfidence);
    nodes.push(
      record(classifier.classify(selectTexts(texts, unsure), { ...settings, minConfidence }, again), unsure),
    );
  }
  return { answers, nodes };
}
