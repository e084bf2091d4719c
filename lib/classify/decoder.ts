import type { Hits } from "../engine/engine.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";

/** How scores become an answer and a confidence. All of it is fitted on held-out documents. */
export interface Calibration {
  /** Multiplies scores before the softmax. */
  readonly sharpness: number;
  /**
   * The probability that makes a level worth giving, so that the answer falls back on a parent when its
   * children are too close to call. About hF / 2 is best. At 0, the best category is always the answer.
   */
  readonly threshold: number;
  /** A logistic model's weights for a node's log-odds, for the best score, and for 1. */
  readonly confidence: readonly number[];
}

/** How many of the best categories share the probability… */
export const CONTENDERS = 8;
/** …and how far below the best, in logits, they may be. */
export const MARGIN = 5;
/** A category's share fades to nothing at the margin, so that crossing it changes nothing. */
const FADE = Math.exp(-MARGIN);

const STEPS_PER_LOGIT = 64;
const ODDS = Float64Array.from(
  { length: MARGIN * STEPS_PER_LOGIT + 1 },
  (_, step) => Math.exp(-step / STEPS_PER_LOGIT) - FADE,
);

/** exp(−gap) − FADE within the margin, from a table: V8 calls out of line for `Math.exp`. */
function fadedOdds(gap: number): number {
  const place = gap * STEPS_PER_LOGIT;
  const step = place | 0;
  return ODDS[step] + (place - step) * (ODDS[step + 1] - ODDS[step]);
}

/** Spreads one ad's probability over the tree. `weigh` comes first; the rest speaks of that ad. */
export class Decoder {
  /** The best score, times the sharpness. */
  strength = 0;
  /** Whether a category may have two columns, as in a mixture. Otherwise they are in the nodes' order. */
  readonly hasTwins: boolean;
  private best = ROOT;
  private count = 0;
  private readonly contenders = new Int32Array(CONTENDERS);
  private readonly shares = new Float64Array(CONTENDERS);
  /** The nodes that have probability, each after its parent; listed only when they are needed. */
  private readonly reached: Int32Array;
  private reachedCount = 0;
  private readonly reachedMass: Float64Array;
  private readonly reachedParent: Int32Array;
  private readonly gains: Float64Array;
  /** Each node's place in `reached`. Stale places fail the check, so none is cleared. */
  private readonly places: Uint16Array;

  constructor(
    private readonly taxonomy: Taxonomy,
    private readonly nodes: Uint32Array,
    public calibration: Calibration,
  ) {
    this.hasTwins = nodes.some((node, column) => column > 0 && node <= nodes[column - 1]);
    const room = CONTENDERS * taxonomy.levels;
    this.reached = new Int32Array(room);
    this.reachedMass = new Float64Array(room);
    this.reachedParent = new Int32Array(room);
    this.gains = new Float64Array(room);
    this.places = new Uint16Array(taxonomy.size);
  }

  /** Takes an ad's hits, of which there is at least one, from slot `first`. */
  weigh({ columns, scores }: Hits, first: number, found: number): void {
    const { contenders, shares } = this;
    const { sharpness } = this.calibration;
    const top = scores[first];
    let total = 1;
    let count = 1;
    this.best = this.nodes[columns[first]];
    contenders[0] = this.best;
    shares[0] = 1 - FADE;
    for (; count < found && count < CONTENDERS; count++) {
      const gap = (top - scores[first + count]) * sharpness;
      if (!(gap < MARGIN)) break;
      const share = fadedOdds(gap);
      contenders[count] = this.nodes[columns[first + count]];
      shares[count] = share;
      total += share;
    }
    for (let i = 0; i < count; i++) shares[i] /= total;
    this.count = count;
    this.strength = top * sharpness;
    this.reachedCount = 0;
  }

  /** The node with the largest sum of (probability − threshold) along its path, which has the best expected hF. */
  answer(): number {
    const { threshold } = this.calibration;
    if (threshold === 0 || this.shares[0] > Math.max(threshold, 1 - threshold)) return this.best;
    this.spread();
    const { gains, reachedMass, reachedParent } = this;
    let best = 0;
    for (let i = 0; i < this.reachedCount; i++) {
      gains[i] = (reachedParent[i] < 0 ? 0 : gains[reachedParent[i]]) + reachedMass[i] - threshold;
      if (gains[i] > gains[best]) best = i;
    }
    return this.reached[best];
  }

  /** The probability of a node and all below it. */
  mass(node: number): number {
    if (node === this.best && this.taxonomy.childCounts[node] === 0 && !this.hasTwins) return this.shares[0];
    this.spread();
    const place = this.placeOf(node);
    return place < 0 ? 0 : this.reachedMass[place];
  }

  /** The probability of one category by its score, without those below it. */
  share(score: number): number {
    return this.shares[0] * Math.exp(score * this.calibration.sharpness - this.strength);
  }

  /** The chance that a node with this much probability lies on the true path. */
  confidence(mass: number): number {
    const weights = this.calibration.confidence;
    return 1 / (1 + Math.exp(-(weights[0] * logOdds(mass) + weights[1] * this.strength + weights[2])));
  }

  private placeOf(node: number): number {
    const place = this.places[node];
    return place < this.reachedCount && this.reached[place] === node ? place : -1;
  }

  private spread(): void {
    if (this.reachedCount > 0) return;
    const { reached, reachedMass, reachedParent, places } = this;
    const { parents, depths } = this.taxonomy;
    for (let i = 0; i < this.count; i++) {
      const contender = this.contenders[i];
      let known = contender;
      while (known !== ROOT && this.placeOf(known) < 0) known = parents[known];
      const above = known === ROOT ? -1 : places[known];
      const first = this.reachedCount;
      this.reachedCount += depths[contender] - (known === ROOT ? 0 : depths[known]);
      for (let node = contender, at = this.reachedCount - 1; at >= first; node = parents[node], at--) {
        reached[at] = node;
        places[node] = at;
        reachedMass[at] = 0;
        reachedParent[at] = at > first ? at - 1 : above;
      }
      reachedMass[places[contender]] += this.shares[i];
    }
    for (let at = this.reachedCount - 1; at > 0; at--)
      if (reachedParent[at] >= 0) reachedMass[reachedParent[at]] += reachedMass[at];
  }
}

export function logOdds(mass: number): number {
  return Math.log((mass + FADE) / (1 - mass + FADE));
}
