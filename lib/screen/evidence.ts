// What screening knows of some ads, whatever the policy. It is small, so that an inventory can keep it.
import { sharedCopy, withRoom } from "../arrays.js";
import type { Flags } from "../classify/flags/flags.js";
import type { Posteriors } from "../classify/posteriors.js";
import { type Predictions, REASONS } from "../classify/predictions.js";
import { MAX_CANDIDATES } from "../classify/tree-softmax.js";
import { MatrixBuilder, type SparseMatrix } from "../sparse/csr.js";
import { logit, THRESHOLDS } from "./rules.js";

export interface Evidence {
  /** Ad × class: probabilities. */
  readonly classes: SparseMatrix;
  /** As in `Posteriors`. */
  readonly platt: Float32Array;
  /** Ad × flag: the probabilities that some strictness would act on. */
  readonly flags: SparseMatrix;
  /** For an ad that cannot be read, an index into `REASONS`. Otherwise `READ`. */
  readonly faults: Int8Array;
}

export const READ = -1;
const MIN_ODDS = logit(THRESHOLDS.strict.review);
const EMPTY = REASONS.indexOf("empty");
const NO_PRODUCT = REASONS.indexOf("no-product");
const UNSUPPORTED_LANGUAGE = REASONS.indexOf("unsupported-language");

export class EvidenceBuilder {
  private readonly classes = new MatrixBuilder();
  private readonly raised = new MatrixBuilder();
  private platt: Float32Array = new Float32Array(0);
  private faults: Int8Array = new Int8Array(0);
  private count = 0;
  /** For each flag, the probability of the latest ad's topics that raise it. */
  private readonly topicSums: Float64Array;

  constructor(
    private readonly nodeCount: number,
    private readonly flags: Flags | undefined,
  ) {
    this.topicSums = new Float64Array(flags?.names.length ?? 0);
  }

  /** Takes predictions that were made with the setting `posteriors`. */
  add(predictions: Predictions): this {
    const { count } = predictions;
    const posteriors = predictions.posteriors as Posteriors;
    this.platt = withRoom(this.platt, 2 * (this.count + count));
    this.faults = withRoom(this.faults, this.count + count);
    for (let ad = 0; ad < count; ad++) this.addAd(predictions, posteriors, ad);
    return this;
  }

  clear(): this {
    this.classes.clear();
    this.raised.clear();
    this.count = 0;
    return this;
  }

  /** Valid until `clear`. */
  view(): Evidence {
    const { classes, platt, raised, faults } = this;
    return {
      classes: classes.view(this.nodeCount),
      platt,
      flags: raised.view(this.topicSums.length),
      faults,
    };
  }

  /** A copy that threads can share. */
  finish(): Evidence {
    return {
      classes: this.classes.finish(this.nodeCount),
      platt: sharedCopy(this.platt, 2 * this.count),
      flags: this.raised.finish(this.topicSums.length),
      faults: sharedCopy(this.faults, this.count),
    };
  }

  private addAd(predictions: Predictions, posteriors: Posteriors, ad: number): void {
    const { counts, nodes, probabilities } = posteriors;
    const first = ad * MAX_CANDIDATES;
    const end = predictions.found[ad] > 0 ? first + counts[ad] : first;
    for (let at = first; at < end; at++) this.classes.add(nodes[at], probabilities[at]);
    this.classes.endRow();
    if (this.flags && posteriors.isCleared[ad] === 0) this.addFlags(this.flags, posteriors, ad, end);
    this.raised.endRow();
    this.platt[2 * this.count] = posteriors.platt[2 * ad];
    this.platt[2 * this.count + 1] = posteriors.platt[2 * ad + 1];
    this.faults[this.count++] = faultOf(predictions, posteriors, ad);
  }

  private addFlags(
    { topicShares, topicWeight }: Flags,
    posteriors: Posteriors,
    ad: number,
    end: number,
  ): void {
    const { nodes, probabilities, flagScores } = posteriors;
    const { offsets, columns, values } = topicShares;
    const { topicSums } = this;
    for (let slot = ad * MAX_CANDIDATES; slot < end; slot++)
      for (let at = offsets[nodes[slot]]; at < offsets[nodes[slot] + 1]; at++)
        topicSums[columns[at]] += probabilities[slot] * values[at];
    for (let flag = 0; flag < topicSums.length; flag++) {
      const odds = flagScores[ad * topicSums.length + flag] + topicWeight * Math.sqrt(topicSums[flag]);
      topicSums[flag] = 0;
      if (odds >= MIN_ODDS) this.raised.add(flag, 1 / (1 + Math.exp(-odds)));
    }
  }
}

/** An ad that names no product has been read. One that has only an address has not: its creative could show anything. */
function faultOf(
  { found, reasons }: Predictions,
  { hasText, isUnread, isCleared }: Posteriors,
  ad: number,
): number {
  if (isUnread[ad] === 1 && (found[ad] > 0 || reasons[ad] === UNSUPPORTED_LANGUAGE))
    return UNSUPPORTED_LANGUAGE;
  if (hasText[ad] === 0) return EMPTY;
  return found[ad] > 0 || isCleared[ad] === 1 || reasons[ad] === NO_PRODUCT ? READ : reasons[ad];
}
