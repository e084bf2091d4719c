import type { Truth } from "../taxonomy/metrics.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import type { Confusion } from "./evaluation.js";

const LISTED = 20;
const MAX_PAIRS = 2 ** 19;

/** Counts which categories are taken for which. */
export class Confusions {
  private readonly counts = new Map<number, number>();

  constructor(
    private readonly taxonomy: Taxonomy,
    private readonly mostPairs = MAX_PAIRS,
  ) {}

  /** Takes an answer that lies on no true path. */
  add(answer: number, { nodes }: Truth): void {
    const { taxonomy, counts } = this;
    const nearness = (node: number): number =>
      node === ROOT ? -1 : taxonomy.depth(taxonomy.commonAncestor(answer, node));
    const actual = nodes.reduce((best, node) => (nearness(node) > nearness(best) ? node : best));
    if (actual === ROOT) return;
    const pair = actual * taxonomy.size + answer;
    counts.set(pair, (counts.get(pair) ?? 0) + 1);
    if (counts.size > this.mostPairs) this.forgetRarest();
  }

  get commonest(): Confusion[] {
    const { taxonomy } = this;
    return this.ranked()
      .slice(0, LISTED)
      .map(([pair, count]) => ({
        count,
        actual: taxonomy.category(Math.floor(pair / taxonomy.size)).path,
        predicted: taxonomy.category(pair % taxonomy.size).path,
      }));
  }

  private ranked(): [pair: number, count: number][] {
    return [...this.counts].sort((left, right) => right[1] - left[1] || left[0] - right[0]);
  }

  /** Keeps memory bounded when a large taxonomy meets millions of documents. */
  private forgetRarest(): void {
    for (const [pair] of this.ranked().slice(this.mostPairs / 2)) this.counts.delete(pair);
  }
}
