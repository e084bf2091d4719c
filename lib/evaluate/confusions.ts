import { TopK } from "../sparse/top-k.js";
import type { Truth } from "../taxonomy/metrics.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import type { Confusion } from "./evaluation.js";

const LISTED = 20;
const MAX_PAIRS = 2 ** 19;

/** The off-diagonal cells of a sparse confusion matrix. */
export class Confusions {
  private counts = new Map<number, number>();

  constructor(
    private readonly taxonomy: Taxonomy,
    private readonly maxPairs = MAX_PAIRS,
  ) {}

  /** Takes a prediction that lies on no true path, and counts it against the nearest label. */
  add(prediction: number, { nodes }: Truth): void {
    const { taxonomy, counts } = this;
    const sharedLevels = (node: number): number =>
      node === ROOT ? -1 : taxonomy.depth(taxonomy.commonAncestor(prediction, node));
    const actual = nodes.reduce((best, node) => (sharedLevels(node) > sharedLevels(best) ? node : best));
    if (actual === ROOT) return;
    const pair = actual * taxonomy.size + prediction;
    counts.set(pair, (counts.get(pair) ?? 0) + 1);
    // Keeps memory bounded when a large taxonomy meets millions of documents.
    if (counts.size > this.maxPairs) this.counts = new Map(this.top(this.maxPairs / 2));
  }

  get commonest(): Confusion[] {
    const { taxonomy } = this;
    return this.top(LISTED).map(([pair, count]) => ({
      count,
      actual: taxonomy.category(Math.floor(pair / taxonomy.size)).path,
      predicted: taxonomy.category(pair % taxonomy.size).path,
    }));
  }

  private top(k: number): [pair: number, count: number][] {
    const best = new TopK(k);
    for (const [pair, count] of this.counts) best.push(pair, count);
    return best.sort().ids.map((pair, rank) => [pair, best.scores[rank]]);
  }
}
