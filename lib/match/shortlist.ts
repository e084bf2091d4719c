import { range } from "../arrays.js";
import { Accumulator } from "../sparse/accumulator.js";
import { rowLength } from "../sparse/csr.js";
import { topK } from "../sparse/top-k.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import type { AdIndex } from "./ad-index.js";
import type { MatchSettings } from "./match.js";
import type { PageProfile } from "./page-profile.js";

/** The surest ads of this many categories are taken, and this many more of each than are asked for. */
const TOPICS = 6;
const ADS_PER_TOPIC = 16;
/** The page's terms share this many postings, by weight. */
const POSTINGS = 2048;
const MAX_TERMS = 48;
const ADS_BY_TERMS = 96;

/** Finds the ads worth scoring, at a cost that does not grow with the inventory. */
export class Shortlister {
  private readonly estimates: Accumulator;
  private readonly nodes: Uint32Array;
  private readonly promise: Float64Array;

  constructor(
    private readonly index: AdIndex,
    private readonly page: PageProfile,
  ) {
    const { adsByTopic, topics, answers } = index;
    this.estimates = new Accumulator(answers.length);
    this.nodes = Uint32Array.from(
      range(topics.columnCount).filter((node) => rowLength(adsByTopic, node) > 0),
    );
    this.promise = new Float64Array(topics.columnCount);
  }

  /** The surest allowed ads of the categories nearest to the page. */
  byTopic(top: number, barred: Uint8Array | undefined, isAllowed: (ad: number) => boolean): number[] {
    const { offsets, columns, values } = this.index.adsByTopic;
    const { nodes, promise } = this;
    const { nearness } = this.page;
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      promise[node] = barred?.[node] ? 0 : nearness[node] * values[offsets[node]];
    }
    const ads: number[] = [];
    const quota = top + ADS_PER_TOPIC;
    for (const node of topK(nodes, nodes.length, promise, TOPICS * quota)) {
      const enough = ads.length + quota;
      for (let at = offsets[node]; at < offsets[node + 1] && ads.length < enough; at++)
        if (isAllowed(columns[at])) ads.push(columns[at]);
      if (ads.length >= TOPICS * quota) break;
    }
    return ads;
  }

  /** The ads that the heaviest postings of the page's terms, and their answers, make the most of. */
  byTerms({ top, termWeight }: MatchSettings, barred: Uint8Array | undefined): number[] {
    const { estimates } = this;
    const { adsByTerm, answers } = this.index;
    const { offsets, columns, values } = adsByTerm;
    const { terms, nearness } = this.page;
    const heaviest = topK(terms.columns, terms.size, terms.sums, MAX_TERMS);
    let weightLeft = heaviest.reduce((sum, term) => sum + terms.sums[term], 0);
    let postingsLeft = POSTINGS;
    estimates.clear();
    // Rare terms go first, and leave what they do not need to the common ones.
    for (const term of heaviest.sort(
      (left, right) => rowLength(adsByTerm, left) - rowLength(adsByTerm, right),
    )) {
      const weight = terms.sums[term];
      const depth = Math.min(rowLength(adsByTerm, term), Math.ceil((postingsLeft * weight) / weightLeft));
      for (let at = offsets[term], end = at + depth; at < end; at++)
        estimates.add(columns[at], termWeight * weight * values[at]);
      weightLeft -= weight;
      postingsLeft -= depth;
    }
    for (let i = 0; i < estimates.size; i++) {
      const ad = estimates.columns[i];
      const answer = answers[ad];
      if (answer === ROOT) continue;
      estimates.sums[ad] = barred?.[answer] ? 0 : estimates.sums[ad] + (1 - termWeight) * nearness[answer];
    }
    return topK(estimates.columns, estimates.size, estimates.sums, top + ADS_BY_TERMS);
  }
}
