import { Accumulator } from "../engine/accumulator.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import { bestOf } from "./best.js";
import type { ConceptIndex, Scored } from "./concept-index.js";
import type { Evidence } from "./evidence.js";
import { weightOf } from "./senses.js";
import { postingWeight, type Use } from "./uses.js";
import { chooseVaried } from "./variety.js";

/** How many documents a sense needs for them to count as much as its categories do. */
const PRIOR_DOCUMENTS = 8;
const LEAST_CATEGORY_SHARE = 0.3;
/** Taken off each phrase's count of documents, since one meeting with the keyword is often chance. */
const DISCOUNT = 0.6;
const POWER = 2;
const APPEAL = 1;
const LEAST_LIFT = 2;
/** How many candidates are drawn for each place in the list. */
const CANDIDATES = 4;

/** Ranks phrases by how much commoner they are around a keyword than in the corpus. */
export class SpecificRanker {
  private readonly shares: Accumulator;
  /** The largest ICF, which turns a content's value into at most the phrase's share of the concept. */
  private readonly mostRarity: number;

  constructor(private readonly index: ConceptIndex) {
    this.shares = new Accumulator(index.phraseCount);
    this.mostRarity = Math.log(index.taxonomy.size + 1);
  }

  /** The best keywords for some uses. A `frame` other than `ROOT` lends its own content, and so its breadth. */
  rank(uses: readonly Use[], evidence: Evidence, frame: number, most: number): Scored[] {
    const { shares, index } = this;
    const documents = uses.reduce((sum, { postings }) => sum + postings.length, 0);
    const fromDocuments = ((1 - LEAST_CATEGORY_SHARE) * documents) / (documents + PRIOR_DOCUMENTS / 4);
    const fromFrame = frame === ROOT ? 0 : 0.5;
    this.addDocuments(uses, (1 - fromFrame) * fromDocuments);
    const perWeight = ((1 - fromFrame) * (1 - fromDocuments)) / weightOf(uses);
    for (const { node, weight } of uses) this.addContent(node, perWeight * weight, most);
    if (frame !== ROOT) this.addContent(frame, fromFrame, most);

    const { sums, columns, size } = shares;
    const { counts, appeals } = index.data.phrases;
    // In a tiny corpus nothing can be much commoner than it is overall.
    const corpus = index.documentCount + 100;
    for (let i = 0; i < size; i++) {
      const phrase = columns[i];
      const lift = (sums[phrase] * corpus) / (counts[phrase] + 1);
      sums[phrase] *= (appeals[phrase] / 255) ** APPEAL * Math.log(1 + lift / LEAST_LIFT) ** POWER;
    }
    const candidates = bestOf(columns, size, sums, CANDIDATES * most + 4).map((phrase) => ({
      phrase,
      score: sums[phrase],
    }));
    shares.clear();
    return chooseVaried(index, candidates, evidence, most);
  }

  /** Adds `scale` times each phrase's share of the uses' documents. */
  private addDocuments(uses: readonly Use[], scale: number): void {
    const { shares } = this;
    const { documentPhrases } = this.index;
    let total = 0;
    for (const { postings } of uses) {
      for (const posting of postings) {
        const weight = postingWeight(posting);
        const count = documentPhrases.read(posting >>> 1);
        for (let i = 0; i < count; i++) shares.add(documentPhrases.ids[i], weight);
        total += weight;
      }
    }
    for (let i = 0; i < shares.size; i++) {
      const phrase = shares.columns[i];
      shares.sums[phrase] = (scale * (shares.sums[phrase] - DISCOUNT)) / total;
    }
  }

  private addContent(node: number, scale: number, most: number): void {
    const { offsets, columns, values } = this.index.data.contents;
    // A light category adds too little to the end of its content to matter.
    const end = Math.min(offsets[node + 1], offsets[node] + Math.ceil(most * (1 + 100 * scale)));
    for (let at = offsets[node]; at < end; at++)
      this.shares.add(columns[at], (scale * values[at]) / this.mostRarity);
  }
}
