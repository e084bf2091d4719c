import type { Hits } from "../engine/engine.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";

/** The softmax is over at most this many of an ad's best classes… */
export const MAX_CANDIDATES = 8;
/** …that lie within this many logits of the best. */
export const MARGIN = 5;
/** A second opinion reranks this many. Twice as many gain nothing. */
export const RERANKED = 32;
/** Taken off each exponential, so that a probability falls to 0 at the margin and does not jump there. */
const FLOOR = Math.exp(-MARGIN);
const STEPS_PER_LOGIT = 64;
const EXPONENTIALS = Float64Array.from(
  { length: MARGIN * STEPS_PER_LOGIT + 1 },
  (_, step) => Math.exp(-step / STEPS_PER_LOGIT) - FLOOR,
);

/** exp(−gap) − FLOOR for gap < MARGIN, interpolated in a table, as V8 does not inline `Math.exp`. */
function truncatedExp(gap: number): number {
  const place = gap * STEPS_PER_LOGIT;
  const step = place | 0;
  return EXPONENTIALS[step] + (place - step) * (EXPONENTIALS[step + 1] - EXPONENTIALS[step]);
}

/** ln(p / (1 − p)), smoothed to stay finite at 0 and 1. */
export function logOdds(probability: number): number {
  return Math.log((probability + FLOOR) / (1 - probability + FLOOR));
}

/** The softmax over one ad's hits, summed up the tree. It is the decoder's scratch space: `load` comes first. */
export class TreeSoftmax {
  /** The best score, times the inverse temperature. */
  topLogit = 0;
  /** Whether a class may have two columns, as in a zero-shot model of format 1. Otherwise they are in order. */
  readonly hasDuplicates: boolean;
  private count = 0;
  private readonly candidates = new Int32Array(MAX_CANDIDATES);
  private readonly probabilities = new Float64Array(MAX_CANDIDATES);

  /** The candidates and their ancestors, each after its parent; listed only when they are needed. */
  private readonly reached: Int32Array;
  private reachedCount = 0;
  private readonly subtreeSums: Float64Array;
  private readonly parentPlaces: Int32Array;
  private readonly gains: Float64Array;
  /** Each node's index in `reached`. As in a sparse set, `placeOf` detects stale entries, so it is never cleared. */
  private readonly places: Uint16Array;

  /** `nodes` has each column's class. */
  constructor(
    private readonly taxonomy: Taxonomy,
    private readonly nodes: Uint32Array,
    private readonly inverseTemperature: number,
  ) {
    this.hasDuplicates = nodes.some((node, column) => column > 0 && node <= nodes[column - 1]);
    const room = MAX_CANDIDATES * taxonomy.levels;
    this.reached = new Int32Array(room);
    this.subtreeSums = new Float64Array(room);
    this.parentPlaces = new Int32Array(room);
    this.gains = new Float64Array(room);
    this.places = new Uint16Array(taxonomy.size);
  }

  /** Takes an ad's hits, of which there is at least one, from slot `first`. */
  load({ columns, scores }: Hits, first: number, found: number): void {
    const { candidates, probabilities, inverseTemperature } = this;
    const top = scores[first];
    let total = 1;
    let count = 1;
    candidates[0] = this.nodes[columns[first]];
    probabilities[0] = 1 - FLOOR;
    for (; count < found && count < MAX_CANDIDATES; count++) {
      const gap = (top - scores[first + count]) * inverseTemperature;
      if (!(gap < MARGIN)) break;
      const odds = truncatedExp(gap);
      candidates[count] = this.nodes[columns[first + count]];
      probabilities[count] = odds;
      total += odds;
    }
    for (let i = 0; i < count; i++) probabilities[i] /= total;
    this.count = count;
    this.topLogit = top * inverseTemperature;
    this.reachedCount = 0;
  }

  /** Writes the classes and their probabilities from slot `first` on, and returns how many they are. */
  copyTo(nodes: Int32Array, probabilities: Float32Array, first: number): number {
    for (let i = 0; i < this.count; i++) {
      nodes[first + i] = this.candidates[i];
      probabilities[first + i] = this.probabilities[i];
    }
    return this.count;
  }

  /** The node with the largest Σ (subtree probability − threshold) along its path, which maximises expected hF. */
  bestNode(threshold: number): number {
    if (threshold === 0 || this.probabilities[0] > Math.max(threshold, 1 - threshold))
      return this.candidates[0];
    this.sumUpTree();
    const { gains, subtreeSums, parentPlaces } = this;
    let best = 0;
    for (let i = 0; i < this.reachedCount; i++) {
      gains[i] = (parentPlaces[i] < 0 ? 0 : gains[parentPlaces[i]]) + subtreeSums[i] - threshold;
      if (gains[i] > gains[best]) best = i;
    }
    return this.reached[best];
  }

  /** The probability of a node and all below it. */
  subtreeProbability(node: number): number {
    if (node === this.candidates[0] && this.taxonomy.childCounts[node] === 0 && !this.hasDuplicates)
      return this.probabilities[0];
    this.sumUpTree();
    const place = this.placeOf(node);
    return place < 0 ? 0 : this.subtreeSums[place];
  }

  /** The probability of the class with this score, without those below it. */
  probabilityOf(score: number): number {
    return this.probabilities[0] * Math.exp(score * this.inverseTemperature - this.topLogit);
  }

  private placeOf(node: number): number {
    const place = this.places[node];
    return place < this.reachedCount && this.reached[place] === node ? place : -1;
  }

  private sumUpTree(): void {
    if (this.reachedCount > 0) return;
    const { reached, subtreeSums, parentPlaces, places } = this;
    const { parents, depths } = this.taxonomy;
    for (let i = 0; i < this.count; i++) {
      const candidate = this.candidates[i];
      let known = candidate;
      while (known !== ROOT && this.placeOf(known) < 0) known = parents[known];
      const above = known === ROOT ? -1 : places[known];
      const first = this.reachedCount;
      this.reachedCount += depths[candidate] - (known === ROOT ? 0 : depths[known]);
      for (let node = candidate, at = this.reachedCount - 1; at >= first; node = parents[node], at--) {
        reached[at] = node;
        places[node] = at;
        subtreeSums[at] = 0;
        parentPlaces[at] = at > first ? at - 1 : above;
      }
      subtreeSums[places[candidate]] += this.probabilities[i];
    }
    for (let at = this.reachedCount - 1; at > 0; at--)
      if (parentPlaces[at] >= 0) subtreeSums[parentPlaces[at]] += subtreeSums[at];
  }
}
