// The method of Chen, Xue and Yu (2008): weighs concept c for keyword q by P(q→c), then ranks c's phrases.
// By the weighting, P(q→c) ∝ df, df · ln(1 + scf) or df · ln(1 + lcf). `Frequencies` defines those.

import { type Engine, exactSearch, type Searcher } from "../engine/engine.js";
import { Accumulator } from "../sparse/accumulator.js";
import { valueAt } from "../sparse/csr.js";
import { Queries } from "../sparse/queries.js";
import { topK } from "../sparse/top-k.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import type { WeightedNode } from "../taxonomy/truncate.js";
import type { ConceptIndex, Scored } from "./concept-index.js";
import type { Evidence } from "./evidence.js";
import { documentOf } from "./postings.js";

export type MatchWeighting = "df" | "scf" | "lcf";

/** A keyword's frequencies in one concept's subtree. */
interface Frequencies {
  df: number;
  /** The categories whose own documents hold it. */
  scf: number;
  /** The children whose subtrees hold it, and the concept itself if its own documents do. */
  lcf: number;
  hasOwn: boolean;
  lastDocument: number;
}

const MIN_SHARE_OF_BEST = 0.01;
/** The engine sums in single precision, so this many extra hits are fetched and all are rescored in double. */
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
  match({ phrase, postings, node }: Evidence, weighting: MatchWeighting, top: number): WeightedNode[] {
    const { taxonomy, data } = this.index;
    if (postings.length === 0 && node !== undefined) return [{ node, weight: 1 }];
    const all = [...this.frequencies(postings)].filter(([concept]) => taxonomy.contains(top, concept));
    const holders = all.filter(([concept]) => valueAt(data.contents, concept, phrase) > 0);
    const matches = (holders.length > 0 ? holders : all).map(([concept, counts]) => ({
      node: concept,
      weight: counts.df * (weighting === "df" ? 1 : Math.log(counts[weighting] + 1)),
    }));
    const best = matches.reduce((max, { weight }) => Math.max(max, weight), 0);
    return matches.filter(({ weight }) => weight >= MIN_SHARE_OF_BEST * best);
  }

  /** Ranks phrases t other than the keyword by Sim(q,t) = Σ P(q→c) · P(c→t), where P(c→t) is t's DF-ICF in c. */
  rank(concepts: readonly WeightedNode[], keyword: number, k: number): Scored[] {
    const { queries, sums } = this;
    queries.clear();
    for (const { node, weight } of concepts) queries.add(node, weight);
    queries.endQuery();
    const { found, columns } = this.searcher.search(queries, exactSearch(k + SPARE_HITS));
    for (const phrase of columns.subarray(0, found[0])) {
      if (phrase === keyword) continue;
      for (const { node, weight } of concepts)
        sums.add(phrase, weight * valueAt(this.index.data.contents, node, phrase));
    }
    return this.drain(k);
  }

  /** The baseline: the phrases by the Jaccard index of their documents and the keyword's. */
  jaccard({ phrase: keyword, postings }: Evidence, k: number): Scored[] {
    const { documentPhrases, data } = this.index;
    const { sums, columns } = this.sums;
    for (const posting of postings) {
      const count = documentPhrases.read(documentOf(posting));
      for (let i = 0; i < count; i++)
        if (documentPhrases.ids[i] !== keyword) this.sums.add(documentPhrases.ids[i], 1);
    }
    for (const phrase of columns.subarray(0, this.sums.size))
      sums[phrase] /= postings.length + data.phrases.counts[phrase] - sums[phrase];
    return this.drain(k);
  }

  close(): void {
    this.searcher.close();
  }

  private drain(k: number): Scored[] {
    const { columns, size, sums } = this.sums;
    const best = topK(columns, size, sums, k).map((phrase) => ({ phrase, score: sums[phrase] }));
    this.sums.clear();
    return best;
  }

  private frequencies(postings: Uint32Array): Map<number, Frequencies> {
    const { documentNodes, taxonomy } = this.index;
    const byConcept = new Map<number, Frequencies>();
    for (const posting of postings) {
      const count = documentNodes.read(documentOf(posting));
      for (let i = 0; i < count; i++) {
        const own = documentNodes.ids[i];
        const isNewCategory = !byConcept.get(own)?.hasOwn;
        for (let node = own, isNewChild = isNewCategory; node !== ROOT; node = taxonomy.parents[node]) {
          const counts = byConcept.get(node) ?? { df: 0, scf: 0, lcf: 0, hasOwn: false, lastDocument: -1 };
          if (counts.df === 0) byConcept.set(node, counts);
          counts.scf += +isNewCategory;
          counts.lcf += +isNewChild;
          counts.hasOwn ||= node === own;
          isNewChild = counts.df === 0;
          counts.df += +(counts.lastDocument !== posting);
          counts.lastDocument = posting;
        }
      }
    }
    return byConcept;
  }
}
