import type { Settings } from "../classify/options.js";
import { HierarchicalScore, sharedDepth, type Truth } from "../taxonomy/metrics.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import { Breakdown } from "./breakdown.js";
import { Confusions } from "./confusions.js";
import { type Evaluation, share } from "./evaluation.js";
import type { DetailedTruth } from "./labels.js";
import { Reliability } from "./reliability.js";
import { type ThresholdPredictions, thresholdsFrom } from "./thresholds.js";

/** The counts at one least confidence. */
interface Threshold {
  readonly minConfidence: number;
  readonly score: HierarchicalScore;
  answered: number;
  right: number;
}

/** Sums predictions up into an evaluation, in memory that follows the taxonomy's size and not the documents'. */
export class Tally {
  private readonly thresholds: Threshold[];
  private readonly bestOfTop: HierarchicalScore;
  private readonly breakdown: Breakdown;
  private readonly confusions: Confusions;
  private readonly reliability = new Reliability();
  private unknownLabels = 0;

  /** If `taxonomy` is not the model's own, `nodeOfAnswer` has each of the model's nodes' place in it. */
  constructor(
    private readonly taxonomy: Taxonomy,
    private readonly settings: Pick<Settings, "top" | "minConfidence">,
    private readonly nodeOfAnswer?: Int32Array,
  ) {
    this.thresholds = thresholdsFrom(settings.minConfidence).map((minConfidence) => ({
      minConfidence,
      score: new HierarchicalScore(taxonomy),
      answered: 0,
      right: 0,
    }));
    this.bestOfTop = new HierarchicalScore(taxonomy);
    this.breakdown = new Breakdown(taxonomy);
    this.confusions = new Confusions(taxonomy);
  }

  add({ predictions, nodes }: ThresholdPredictions, truths: readonly DetailedTruth[]): void {
    truths.forEach((truth, ad) => {
      this.thresholds.forEach((threshold, step) => {
        const answer = this.translate(nodes[step][ad]);
        threshold.score.add(answer, truth);
        threshold.answered += +(answer !== ROOT);
        threshold.right += +this.isRight(answer, truth);
      });

      const answer = this.translate(nodes[0][ad]);
      const first = ad * predictions.top;
      let best = answer;
      for (let at = first + 1; at < first + predictions.found[ad] && !truth.nodes.includes(best); at++)
        best = this.translate(predictions.nodes[at]);
      this.bestOfTop.add(best, truth);
      this.breakdown.add(answer, truth);
      this.unknownLabels += +(truth.unknownLevels.length > 0);
      if (answer === ROOT) return;
      const isRight = this.isRight(answer, truth);
      this.reliability.add(predictions.confidences[first], isRight);
      if (!isRight) this.confusions.add(answer, truth);
    });
  }

  finish(): Evaluation {
    const { count, hP, hR, hF, accuracy } = this.thresholds[0].score;
    const tradeoffs = this.thresholds.map(({ minConfidence, score, answered, right }) => ({
      minConfidence,
      coverage: share(answered, count),
      precision: share(right, answered),
      hP: score.hP,
      hR: score.hR,
      hF: score.hF,
    }));
    return {
      count,
      hP,
      hR,
      hF,
      accuracy,
      ...(this.settings.top > 1 && { topAccuracy: this.bestOfTop.accuracy }),
      coverage: tradeoffs[0].coverage,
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
    return this.nodeOfAnswer && node !== ROOT ? this.nodeOfAnswer[node] : node;
  }

  private isRight(answer: number, truth: Truth): boolean {
    return answer !== ROOT && sharedDepth(this.taxonomy, answer, truth) === this.taxonomy.depth(answer);
  }
}
