import type { Settings } from "../classify/options.js";
import { HierarchicalScore } from "../taxonomy/metrics.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import { Breakdown } from "./breakdown.js";
import { Confusions } from "./confusions.js";
import { type Evaluation, share } from "./evaluation.js";
import type { DetailedTruth } from "./labels.js";
import { Reliability } from "./reliability.js";
import { type ThresholdPredictions, thresholdsFrom } from "./thresholds.js";

/** Accumulates an evaluation. Its memory grows with the taxonomy, and not with the number of documents. */
export class Tally {
  /** One for each confidence threshold. */
  private readonly scores: HierarchicalScore[];
  private readonly bestOfTop: HierarchicalScore;
  private readonly breakdown: Breakdown;
  private readonly confusions: Confusions;
  private readonly reliability = new Reliability();
  private unknownLabels = 0;
  private secondOpinions = 0;

  /** If `taxonomy` is not the model's own, `referenceNodes` maps each of the model's nodes to one of its nodes. */
  constructor(
    taxonomy: Taxonomy,
    private readonly settings: Pick<Settings, "top" | "minConfidence"> & { readonly thorough?: boolean },
    private readonly referenceNodes?: Int32Array,
  ) {
    this.scores = thresholdsFrom(settings.minConfidence).map(() => new HierarchicalScore(taxonomy));
    this.bestOfTop = new HierarchicalScore(taxonomy);
    this.breakdown = new Breakdown(taxonomy);
    this.confusions = new Confusions(taxonomy);
  }

  add({ predictions, nodes }: ThresholdPredictions, truths: readonly DetailedTruth[]): void {
    truths.forEach((truth, ad) => {
      const [isOnPath] = this.scores.map((score, step) => score.add(this.translate(nodes[step][ad]), truth));
      const prediction = this.translate(nodes[0][ad]);
      const first = ad * predictions.top;
      let best = prediction;
      for (let at = first + 1; at < first + predictions.found[ad] && !truth.nodes.includes(best); at++)
        best = this.translate(predictions.nodes[at]);
      this.bestOfTop.add(best, truth);
      this.breakdown.add(prediction, truth);
      this.unknownLabels += +(truth.unknownLevels.length > 0);
      this.secondOpinions += predictions.secondOpinions?.[ad] ?? 0;
      if (prediction === ROOT) return;
      this.reliability.add(predictions.confidences[first], isOnPath);
      if (!isOnPath) this.confusions.add(prediction, truth);
    });
  }

  finish(): Evaluation {
    const { count, hP, hR, hF, accuracy } = this.scores[0];
    const tradeoffs = thresholdsFrom(this.settings.minConfidence).map((minConfidence, step) => {
      const { covered, onPath, hP, hR, hF } = this.scores[step];
      const coverage = share(covered, count);
      return { minConfidence, coverage, precision: share(onPath, covered), hP, hR, hF };
    });
    return {
      count,
      hP,
      hR,
      hF,
      accuracy,
      ...(this.settings.top > 1 && { topAccuracy: this.bestOfTop.accuracy }),
      coverage: tradeoffs[0].coverage,
      ...(this.settings.thorough && { secondOpinions: share(this.secondOpinions, count) }),
      calibrationError: this.reliability.error,
      unknownLabels: this.unknownLabels,
      levels: this.breakdown.levels,
      tradeoffs,
      reliability: this.reliability.bins,
      confusions: this.confusions.commonest,
      categories: this.breakdown.categories,
    };
  }

  private translate(node: number): number {
    return this.referenceNodes && node !== ROOT ? this.referenceNodes[node] : node;
  }
}
