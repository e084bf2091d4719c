import type { Hits } from "../engine/engine.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import { MOSTLY_UNKNOWN, ONLY_FRAGMENTS } from "./gibberish.js";
import { type Posteriors, plattScale } from "./posteriors.js";
import { type Predictions, REASONS } from "./predictions.js";
import { MARGIN, MAX_CANDIDATES, TreeSoftmax } from "./tree-softmax.js";

/** How scores become a prediction and a confidence. All of it is fitted on held-out documents. */
export interface Calibration {
  /** Temperature scaling: multiplies the scores before the softmax. */
  readonly inverseTemperature: number;
  /**
   * The decoder picks the node with the largest Σ (subtree probability − threshold) along its path, so it stops at a
   * parent whose children are too close to call. About hF / 2 is best. At 0, the best class is always predicted.
   */
  readonly threshold: number;
  /** Platt scaling's [a, b, c]: confidence = sigmoid(a · logOdds(subtree probability) + b · top logit + c). */
  readonly confidence: readonly number[];
}

/** One text's probabilities, for jobs that need more of them than a prediction keeps. */
export interface Posterior {
  /** The node with the best expected hF, and its subtree probability. */
  readonly node: number;
  readonly probability: number;
  readonly topLogit: number;
  /** The calibrated probability that the node's top-level ancestor is right. */
  readonly topLevelConfidence: number;
  /** The classes with a probability of 0.02 or more, likeliest first. */
  readonly candidates: readonly { readonly node: number; readonly probability: number }[];
}

const MIN_CANDIDATE_PROBABILITY = 0.02;
/** If the gibberish filter flags a text, a prediction with less confidence than this is dropped. */
const MIN_DOUBTED_CONFIDENCE = 0.5;
const LOW_CONFIDENCE = REASONS.indexOf("low-confidence");

/** Turns the hits of a search into predictions. */
export class Decoder {
  private readonly softmax: TreeSoftmax;
  private shift = 0;

  /** `nodes` has each column's class. Unless `scoresAreLogits`, predictions keep the hits' own scores. */
  constructor(
    private readonly taxonomy: Taxonomy,
    private readonly nodes: Uint32Array,
    private readonly calibration: Calibration,
    private readonly scoresAreLogits = true,
  ) {
    this.softmax = new TreeSoftmax(taxonomy, nodes, calibration.inverseTemperature);
  }

  /** How many hits an ad needs for `top` categories, and how far below the best they may score. */
  hitsNeeded(top: number): { count: number; margin: number } {
    return {
      count: Math.max(this.softmax.hasDuplicates ? 2 * top : top, MAX_CANDIDATES),
      margin: top > 1 ? Number.POSITIVE_INFINITY : MARGIN / this.calibration.inverseTemperature,
    };
  }

  /**
   * Writes one ad's prediction from its hits, `first` up to `end`. `doubts` are the gibberish filter's flags, and
   * `shift` is added to the log-odds of each confidence.
   */
  predict(
    hits: Hits,
    first: number,
    end: number,
    doubts: number,
    shift: number,
    minConfidence: number,
    out: Predictions,
    ad: number,
  ): void {
    const { softmax } = this;
    softmax.load(hits, first, end - first);
    this.shift = shift;
    if (out.posteriors) this.keepPosterior(out.posteriors, ad);
    let node = softmax.bestNode(this.calibration.threshold);
    let probability = softmax.subtreeProbability(node);
    let confidence = this.confidence(probability);
    if (confidence < (doubts & MOSTLY_UNKNOWN ? MIN_DOUBTED_CONFIDENCE : 0)) node = ROOT;
    // Fragments give a flat softmax, whose largest subtree still has a high sum, so test the best class itself.
    if (
      doubts & ONLY_FRAGMENTS &&
      this.confidence(softmax.probabilityOf(hits.scores[first])) < MIN_DOUBTED_CONFIDENCE
    )
      node = ROOT;
    while (confidence < minConfidence && node !== ROOT) {
      node = this.taxonomy.parents[node];
      probability = node === ROOT ? 0 : softmax.subtreeProbability(node);
      confidence = this.confidence(probability);
    }
    out.found[ad] = +(node !== ROOT);
    out.reasons[ad] = LOW_CONFIDENCE;
    out.nodes[ad * out.top] = node;
    out.scores[ad * out.top] = this.scoresAreLogits ? probability : hits.scores[first];
    out.confidences[ad * out.top] = confidence;
    if (out.top > 1 && node !== ROOT) this.addRunnersUp(hits, first, end, minConfidence, out, ad);
  }

  /** Each text's posterior, or nothing if it has no hits. `hits` has `MAX_CANDIDATES` slots for each. */
  predictProba(hits: Hits): (Posterior | undefined)[] {
    const { softmax } = this;
    this.shift = 0;
    return Array.from(hits.found, (found, text) => {
      if (found === 0) return undefined;
      const first = text * MAX_CANDIDATES;
      softmax.load(hits, first, found);
      const candidates: Posterior["candidates"][number][] = [];
      for (let hit = first; hit < first + found; hit++) {
        const probability = softmax.probabilityOf(hits.scores[hit]);
        if (probability < MIN_CANDIDATE_PROBABILITY) break;
        candidates.push({ node: this.nodes[hits.columns[hit]], probability });
      }
      const node = softmax.bestNode(this.calibration.threshold);
      const topLevelConfidence = this.confidence(softmax.subtreeProbability(this.taxonomy.lineage(node)[0]));
      return {
        node,
        probability: softmax.subtreeProbability(node),
        topLogit: softmax.topLogit,
        topLevelConfidence,
        candidates,
      };
    });
  }

  private keepPosterior({ counts, nodes, probabilities, platt }: Posteriors, ad: number): void {
    counts[ad] = this.softmax.copyTo(nodes, probabilities, ad * MAX_CANDIDATES);
    platt[2 * ad] = this.calibration.confidence[0];
    platt[2 * ad + 1] = this.intercept();
  }

  private addRunnersUp(
    hits: Hits,
    first: number,
    end: number,
    minConfidence: number,
    out: Predictions,
    ad: number,
  ): void {
    const { softmax, taxonomy, scoresAreLogits } = this;
    const start = ad * out.top;
    const best = out.nodes[start];
    let at = start + 1;
    for (let hit = first; at < start + out.top && hit < end; hit++) {
      const node = this.nodes[hits.columns[hit]];
      // An ancestor of the prediction would add nothing to it.
      if (node === best || (scoresAreLogits && taxonomy.contains(node, best))) continue;
      if (softmax.hasDuplicates && out.nodes.subarray(start, at).includes(node)) continue;
      out.nodes[at] = node;
      out.scores[at] = scoresAreLogits ? softmax.probabilityOf(hits.scores[hit]) : hits.scores[hit];
      // Platt scaling overrates runners-up. With c the prediction's confidence, cap one that lies in the
      // prediction's subtree at c, and any other at 1 − c.
      const cap = taxonomy.contains(best, node) ? out.confidences[start] : 1 - out.confidences[start];
      out.confidences[at] = Math.min(
        this.confidence(softmax.subtreeProbability(node)),
        scoresAreLogits ? cap : 1,
      );
      if (out.confidences[at] >= minConfidence) at++;
    }
    out.found[ad] = at - start;
  }

  /** The chance that a node with this subtree probability lies on the true path. */
  private confidence(probability: number): number {
    return plattScale(probability, this.calibration.confidence[0], this.intercept());
  }

  private intercept(): number {
    const weights = this.calibration.confidence;
    return weights[1] * this.softmax.topLogit + weights[2] + this.shift;
  }
}
