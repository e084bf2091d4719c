import { range, sumOf } from "../arrays.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import { type Agreement, type CategoryResult, type LevelResult, share } from "./evaluation.js";
import type { DetailedTruth } from "./labels.js";

/** Precision and recall for each category and each level. */
export class Breakdown {
  private readonly actual: Float64Array;
  private readonly predicted: Float64Array;
  private readonly correct: Float64Array;
  /** True categories that the taxonomy lacks, by level from the top. */
  private readonly unknown: number[] = [];

  constructor(private readonly taxonomy: Taxonomy) {
    this.actual = new Float64Array(taxonomy.size);
    this.predicted = new Float64Array(taxonomy.size);
    this.correct = new Float64Array(taxonomy.size);
  }

  add(prediction: number, { lineage, unknownLevels }: DetailedTruth): void {
    for (const node of lineage) this.actual[node]++;
    for (const level of unknownLevels) this.unknown[level - 1] = (this.unknown[level - 1] ?? 0) + 1;
    for (let node = prediction; node !== ROOT; node = this.taxonomy.parents[node]) {
      this.predicted[node]++;
      this.correct[node] += +lineage.includes(node);
    }
  }

  get categories(): CategoryResult[] {
    return this.seenNodes().map((node) => {
      const { id, path } = this.taxonomy.category(node);
      return { id, path, ...agreement(this.actual[node], this.predicted[node], this.correct[node]) };
    });
  }

  get levels(): LevelResult[] {
    const { depths } = this.taxonomy;
    const seen = this.seenNodes();
    const deepest = seen.reduce((max, node) => Math.max(max, depths[node]), this.unknown.length);
    return range(deepest).map((above) => {
      const nodes = seen.filter((node) => depths[node] === above + 1);
      const total = (counts: Float64Array): number => sumOf(nodes, (node) => counts[node]);
      const actual = total(this.actual) + (this.unknown[above] ?? 0);
      return { level: above + 1, ...agreement(actual, total(this.predicted), total(this.correct)) };
    });
  }

  private seenNodes(): number[] {
    return range(this.taxonomy.size).filter((node) => this.actual[node] + this.predicted[node] > 0);
  }
}

function agreement(actual: number, predicted: number, correct: number): Agreement {
  return {
    actual,
    predicted,
    precision: share(correct, predicted),
    recall: share(correct, actual),
    f1: share(2 * correct, actual + predicted),
  };
}
