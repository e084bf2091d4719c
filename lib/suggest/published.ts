// The published method: match a keyword to concepts by df, scf or lcf, and rank the concepts' contents.

import { type Engine, exactSearch, type Searcher } from "../engine/engine.js";
import { Accumulator } from "../sparse/accumulator.js";
import { valueAt } from "../sparse/csr.js";
import { Queries } from "../sparse/queries.js";
import { topK } from "../sparse/top-k.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import type { ConceptIndex, Scored } from "./concept-index.js";
import type { Evidence } from "./evidence.js";
import { documentOf } from "./postings.js";

export type MatchWeighting = "df" | "scf" | "lcf";

/** How a keyword is spread over one concept's subtree. */
interface Spread {
  df: number;
  /** The categories whose own documents hold it. */
  scf: number;
  /** The children whose subtrees hold it, and the concept itself if its own documents do. */
  lcf: number;
  hasOwn: boolean;
  lastDocument: number;
}

const MIN_SHARE_OF_BEST = 0.01;
/** The engine sums in single precision, so a few more hits than needed are put in their exact order. */
const SPARE_HITS = 16;

export class PublishedMethod {
  private readonly queries = new Queries();
  private readonly searcher: Searcher;
  private readonly sums: Accumulator;

  constructor(
    private readonly index: ConceptIndex,
    engine: Engine,
  ) {
    this.searcher = engine.searcher({ matrix: index.data.contents });
    this.sums = new Accumulator(index.phraseCount);
  }

  /** P(q→c) for the concepts under `top` whose content holds the keyword or, if none does, whose documents do. */
  match({ phrase, postings, node }: Evidence, weighting: MatchWeighting, top: number): Map<number, number> {
    const { taxonomy, data } = this.index;
    if (postings.length === 0 && node !== undefined) return new Map([[node, 1]]);
    const all = [...this.spreads(postings)].filter(([concept]) => taxonomy.contains(top, concept));
    const holders = all.filter(([concept]) => valueAt(data.contents, concept, phrase) > 0);
    const weights = (holders.length > 0 ? holders : all).map(([concept, spread]): [number, number] => [
      concept,
      spread.df * (weighting === "df" ? 1 : Math.log(spread[weighting] + 1)),
    ]);
    const best = weights.reduce((most, [, weight]) => Math.max(most, weight), 0);
    return new Map(weights.filter(([, weight]) => weight >= MIN_SHARE_OF_BEST * best));
  }

  /** The phrases other than the keyword, by Sim(q,t) over the given concepts. */
  rank(concepts: readonly (readonly [number, number])[], keyword: number, most: number): Scored[] {
    const { queries, sums } = this;
    queries.clear();
    for (const [concept, weight] of concepts) queries.add(concept, weight);
    queries.endQuery();
    const { found, columns } = this.searcher.search(queries, exactSearch(most + SPARE_HITS));
    for (const phrase of columns.subarray(0, found[0])) {
      if (phrase === keyword) continue;
      for (const [concept, weight] of concepts)
        sums.add(phrase, weight * valueAt(this.index.data.contents, concept, phrase));
    }
    return this.drain(most);
  }

  /** The baseline: the phrases by how far their documents and the keyword's coincide. */
  jaccard({ phrase: keyword, postings }: Evidence, most: number): Scored[] {
    const { documentPhrases, data } = this.index;
    const { sums, columns } = this.sums;
    for (const posting of postings) {
      const count = documentPhrases.read(documentOf(posting));
      for (let i = 0; i < count; i++)
        if (documentPhrases.ids[i] !== keyword) this.sums.add(documentPhrases.ids[i], 1);
    }
    for (const phrase of columns.subarray(0, this.sums.size))
      sums[phrase] /= postings.length + data.phrases.counts[phrase] - sums[phrase];
    return this.drain(most);
  }

  close(): void {
    this.searcher.close();
  }

  private drain(most: number): Scored[] {
    const { columns, size, sums } = this.sums;
    const best = topK(columns, size, sums, most).map((phrase) => ({ phrase, score: sums[phrase] }));
    this.sums.clear();
    return best;
  }

  private spreads(postings: Uint32Array): Map<number, Spread> {
    const { documentNodes, taxonomy } = this.index;
    const spreads = new Map<number, Spread>();
    for (const posting of postings) {
      const count = documentNodes.read(documentOf(posting));
      for (let i = 0; i < count; i++) {
        const own = documentNodes.ids[i];
        const isNewCategory = !spreads.get(own)?.hasOwn;
        for (let node = own, isNewPart = isNewCategory; node !== ROOT; node = taxonomy.parents[node]) {
          let spread = spreads.get(node);
          if (!spread) {
            spread = { df: 0, scf: 0, lcf: 0, hasOwn: false, lastDocument: -1 };
            spreads.set(node, spread);
          }
          spread.scf += +isNewCategory;
          spread.lcf += +isNewPart;
          spread.hasOwn ||= node === own;
          isNewPart = spread.df === 0;
          spread.df += +(spread.lastDocument !== posting);
          spread.lastDocument = posting;
        }
      }
    }
    return spreads;
  }
}
