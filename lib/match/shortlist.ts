import { range, sumOf } from "../arrays.js";
import { Accumulator } from "../sparse/accumulator.js";
import { rowLength } from "../sparse/csr.js";
import { topK } from "../sparse/top-k.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import type { AdIndex } from "./ad-index.js";
import type { MatchSettings } from "./match.js";
import type { PageProfile } from "./page-profile.js";

// These trade time for recall, which bench/match/scale.ts measures.
/** `byTopic` takes up to `top` + ADS_PER_TOPIC ads from each category, until it has TOPICS times that many. */
const TOPICS = 6;
const ADS_PER_TOPIC = 16;
/** The page's heaviest terms share this many postings, in proportion to their weights. */
const POSTING_BUDGET = 2048;
const MAX_TERMS = 48;
const ADS_BY_TERMS = 96;

/** Candidate generation from impact-ordered postings, at a cost that does not grow with the inventory. */
export class Shortlister {
  private readonly estimates: Accumulator;
  private readonly nodes: Uint32Array;
  /** For each category, its nearness times the probability of its likeliest ad. */
  private readonly priorities: Float64Array;

  constructor(
    private readonly index: AdIndex,
    private readonly page: PageProfile,
  ) {
    const { adsByTopic, topics, predictions } = index;
    this.estimates = new Accumulator(predictions.length);
    this.nodes = Uint32Array.from(
      range(topics.columnCount).filter((node) => rowLength(adsByTopic, node) > 0),
    );
    this.priorities = new Float64Array(topics.columnCount);
  }

  /** The likeliest allowed ads of the categories nearest to the page. */
  byTopic(top: number, blocked: Uint8Array | undefined, isAllowed: (ad: number) => boolean): number[] {
    const { offsets, columns, values } = this.index.adsByTopic;
    const { nodes, priorities } = this;
    const { nearness } = this.page;
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      priorities[node] = blocked?.[node] ? 0 : nearness[node] * values[offsets[node]];
    }
    const ads: number[] = [];
    const quota = top + ADS_PER_TOPIC;
    for (const node of topK(nodes, nodes.length, priorities, TOPICS * quota)) {
      const enough = ads.length + quota;
      for (let at = offsets[node]; at < offsets[node + 1] && ads.length < enough; at++)
        if (isAllowed(columns[at])) ads.push(columns[at]);
      if (ads.length >= TOPICS * quota) break;
    }
    return ads;
  }

  /** The best ads by an estimated score: a partial cosine, and the nearness of the predicted category alone. */
  byTerms({ top, termWeight }: MatchSettings, blocked: Uint8Array | undefined): number[] {
    const { estimates } = this;
    const { adsByTerm, predictions } = this.index;
    const { offsets, columns, values } = adsByTerm;
    const { terms, nearness } = this.page;
    const heaviest = topK(terms.columns, terms.size, terms.sums, MAX_TERMS);
    let weightLeft = sumOf(heaviest, (term) => terms.sums[term]);
    let postingsLeft = POSTING_BUDGET;
    estimates.clear();
    // Rare terms go first, so that the budget they leave passes to common ones.
    heaviest.sort((left, right) => rowLength(adsByTerm, left) - rowLength(adsByTerm, right));
    for (const term of heaviest) {
      const weight = terms.sums[term];
      const budget = Math.min(rowLength(adsByTerm, term), Math.ceil((postingsLeft * weight) / weightLeft));
      for (let at = offsets[term], end = at + budget; at < end; at++)
        estimates.add(columns[at], termWeight * weight * values[at]);
      weightLeft -= weight;
      postingsLeft -= budget;
    }
    for (let i = 0; i < estimates.size; i++) {
      const ad = estimates.columns[i];
      const node = predictions[ad];
      if (node === ROOT) continue;
      estimates.sums[ad] = blocked?.[node] ? 0 : estimates.sums[ad] + (1 - termWeight) * nearness[node];
    }
    return topK(estimates.columns, estimates.size, estimates.sums, top + ADS_BY_TERMS);
  }
}
