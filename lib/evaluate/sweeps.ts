import { range } from "../arrays.js";
import type { ExpansionSettings } from "../associations/expansion.js";
import type { Classifier } from "../classify/classifier.js";
import { HierarchicalScore, type Truth } from "../taxonomy/metrics.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import type { TextBatch } from "../text/text-batch.js";
import type { Scores } from "./evaluation.js";

/** Some settings, and what they score. */
export interface SweepPoint extends ExpansionSettings, Scores {}

export type Setting = keyof ExpansionSettings;

/** In each sweep one setting varies, and the other two stay at the best found before it. */
export type Sweeps = Readonly<Record<Setting, readonly SweepPoint[]>>;

export interface Sweeping {
  /** The model's own settings. */
  readonly current: SweepPoint;
  /** The highest hF. The model's own settings win a tie, and then the smaller alpha. */
  readonly best: SweepPoint;
  /** Empty for a model with no query log, which has nothing to expand with. */
  readonly sweeps: Sweeps;
}

const VALUES: Record<Setting, readonly number[]> = {
  minWeight: range(10).map((step) => step / 10),
  topN: range(11).map((step) => 10 + 10 * step),
  alpha: range(11).map((step) => step / 10),
};
const POINTS = VALUES.minWeight.length + VALUES.topN.length + 2 * VALUES.alpha.length;

export type Measure = (settings: ExpansionSettings) => SweepPoint;

/** Scores settings on some documents, just as an evaluation would. */
export function measureOn(
  classifier: Classifier,
  texts: TextBatch,
  truths: readonly Truth[],
  exact: boolean,
): Measure {
  return ({ alpha, minWeight, topN }) => {
    const predictions = classifier.predict(texts, classifier.settings({ alpha, minWeight, topN, exact }));
    const score = new HierarchicalScore(classifier.taxonomy);
    truths.forEach((truth, ad) => {
      score.add(predictions.found[ad] > 0 ? predictions.nodes[ad] : ROOT, truth);
    });
    return { minWeight, topN, alpha, hP: score.hP, hR: score.hR, hF: score.hF, accuracy: score.accuracy };
  };
}

/** One pass of coordinate ascent on hF, over the grids in `VALUES`: min-weight, then top-n, then alpha. */
export async function sweepSettings(
  measure: Measure,
  current: SweepPoint,
  onProgress?: (done: number) => void,
): Promise<Sweeping> {
  let done = 0;
  const sweep = async (setting: Setting, others: ExpansionSettings): Promise<SweepPoint[]> => {
    const points: SweepPoint[] = [];
    for (const value of VALUES[setting]) {
      points.push(measure({ ...others, [setting]: value }));
      onProgress?.(++done / POINTS);
      // A turn of the event loop lets signals and progress through.
      await new Promise(setImmediate);
    }
    return points;
  };

  // Min-weight and top-n have no effect at alpha 0, so they are swept at the best alpha above 0.
  const start = bestPoint((await sweep("alpha", current)).slice(1));
  const minWeight = await sweep("minWeight", start);
  const afterMinWeight = bestPoint([start, ...minWeight]);
  const topN = await sweep("topN", afterMinWeight);
  const alpha = await sweep("alpha", bestPoint([afterMinWeight, ...topN]));
  return { current, best: bestPoint([current, ...alpha]), sweeps: { minWeight, topN, alpha } };
}

/** The first of those with the highest hF. */
function bestPoint(points: readonly SweepPoint[]): SweepPoint {
  return points.reduce((best, point) => (point.hF > best.hF ? point : best));
}
