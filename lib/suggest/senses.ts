// Word sense induction: clusters a keyword's mention groups by the cosine of their context vectors.

import { withRoom } from "../arrays.js";
import { Accumulator } from "../sparse/accumulator.js";
import { topKBy } from "../sparse/top-k.js";
import type { Branch } from "../taxonomy/truncate.js";
import { type ConceptIndex, NO_PHRASE } from "./concept-index.js";
import type { Evidence } from "./evidence.js";
import { type MentionGroup, totalWeight } from "./mentions.js";
import { documentOf, isProminent } from "./postings.js";

/** A context vector is made of this many documents, and this many phrases of the category's content. */
const CONTEXT_DOCUMENTS = 10;
const CONTEXT_CONTENT = 32;
const MAX_SENSES = 6;

// The constants below were tuned on suggestions that a language model graded. bench/suggest/fit.ts sweeps them.
/** Clusters merge while their mean similarity is above this. */
const MIN_SIMILARITY = 0.045;
/** The weight of similarity in the taxonomy, which is added to the cosine. */
const TREE_WEIGHT = 0.06;
/** A pair's similarity is multiplied by w / (w + this), w the heavier's weight, so that outliers form no cluster. */
const SHRINKAGE = 3;
/** A sense needs MIN_WEIGHT, and MIN_SHARE of the heaviest's (MIN_SHARE_IF_PROMINENT with a prominent mention). */
const MIN_WEIGHT = 2.5;
const MIN_SHARE = 0.1;
const MIN_SHARE_IF_PROMINENT = 0.015;

export class SenseFinder {
  private readonly context: Accumulator;
  /** An inverted index of the context vectors, as linked lists: each phrase's latest offset in `entries`, plus 1. */
  private readonly heads: Uint32Array;
  /** Four numbers an entry: the group, its value, the previous head, and the phrase. */
  private entries: Float64Array = new Float64Array(4096);

  constructor(private readonly index: ConceptIndex) {
    this.context = new Accumulator(index.phraseCount);
    this.heads = new Uint32Array(index.phraseCount);
  }

  /** The clusters that are heavy enough to be senses. Both they and `groups` come heaviest first. */
  find(groups: readonly MentionGroup[], keyword: Evidence): MentionGroup[][] {
    const count = groups.length;
    if (count < 2) return groups.map((group) => [group]);
    // A rare keyword has only light groups, so this and `minWeight` scale down with the heaviest.
    const shrinkage = Math.min(SHRINKAGE, Math.max(0, groups[0].weight - 2));
    const similarity = this.cosines(groups, keyword);
    for (let i = 0; i < count; i++) {
      for (let j = 0; j < i; j++) {
        similarity[i * count + j] += TREE_WEIGHT * this.treeSimilarity(groups[i].node, groups[j].node);
        similarity[i * count + j] *= groups[j].weight / (groups[j].weight + shrinkage);
        similarity[j * count + i] = similarity[i * count + j];
      }
    }
    const clusters = averageLinkage(groups, similarity);
    const best = Math.max(...clusters.map(totalWeight));
    const minWeight = Math.min(MIN_WEIGHT, 0.4 * best);
    const isSense = (cluster: readonly MentionGroup[]): boolean => {
      const hasProminent = cluster.some(({ postings }) => postings.some(isProminent));
      const minShare = hasProminent ? MIN_SHARE_IF_PROMINENT : MIN_SHARE;
      return totalWeight(cluster) >= Math.max(minWeight, minShare * best);
    };
    return topKBy(clusters.filter(isSense), totalWeight, MAX_SENSES);
  }

  /** Resnik similarity: -log of the lowest common ancestor's share of all documents, scaled to reach 1 at 5%. */
  private treeSimilarity(first: number, second: number): number {
    const { taxonomy, data, documentCount } = this.index;
    const common = taxonomy.commonAncestor(first, second);
    return common < 0 ? 0 : Math.min(1, Math.log(documentCount / data.sizes[common]) / Math.log(20));
  }

  /** The cosines of the groups' context vectors, below the diagonal of a square matrix. */
  private cosines(groups: readonly MentionGroup[], keyword: Evidence): Float64Array {
    const { context, heads } = this;
    const { variantKeys } = this.index.data.phrases;
    // The keyword is in every context, so it is left out.
    const own = [keyword.phrase, ...keyword.words.map((word) => this.index.find(word))];
    const ignored = own.filter((phrase) => phrase !== NO_PHRASE).map((phrase) => variantKeys[phrase]);
    const cosines = new Float64Array(groups.length ** 2);
    let size = 0;
    groups.forEach((group, row) => {
      this.readContext(group);
      for (let i = 0; i < context.size; i++)
        if (ignored.includes(variantKeys[context.columns[i]])) context.sums[context.columns[i]] = 0;
      const scale = 1 / (context.norm() || 1);
      this.entries = withRoom(this.entries, size + 4 * context.size);
      const { entries } = this;
      for (let i = 0; i < context.size; i++, size += 4) {
        const phrase = context.columns[i];
        const value = scale * context.sums[phrase];
        for (let at = heads[phrase] - 1; at >= 0; at = entries[at + 2] - 1)
          cosines[row * groups.length + entries[at]] += value * entries[at + 1];
        entries[size] = row;
        entries[size + 1] = value;
        entries[size + 2] = heads[phrase];
        entries[size + 3] = phrase;
        heads[phrase] = size + 1;
      }
      context.clear();
    });
    for (let at = 3; at < size; at += 4) heads[this.entries[at]] = 0;
    return cosines;
  }

  /** Sums two idf-weighted vectors of equal norm: the phrases of a sample of documents, and the category's content. */
  private readContext({ node, postings }: MentionGroup): void {
    const { context } = this;
    const { documentPhrases, data } = this.index;
    const step = Math.max(1, postings.length / CONTEXT_DOCUMENTS);
    for (let at = step / 2; at < postings.length; at += step) {
      const count = documentPhrases.read(documentOf(postings[Math.floor(at)]));
      for (let i = 0; i < count; i++) {
        const phrase = documentPhrases.ids[i];
        // A phrase with df 1 would add to the norm, and to no dot product.
        if (data.phrases.counts[phrase] > 1 && data.phrases.qualities[phrase] > 0)
          context.add(phrase, this.idf(phrase));
      }
    }
    const { offsets, columns, values } = data.contents;
    const end = Math.min(offsets[node + 1], offsets[node] + CONTEXT_CONTENT);
    const weightAt = (at: number): number => Math.sqrt(values[at]) * this.idf(columns[at]);
    let square = 0;
    for (let at = offsets[node]; at < end; at++) square += weightAt(at) ** 2;
    const scale = (context.norm() || 1) / Math.sqrt(square);
    for (let at = offsets[node]; at < end; at++) context.add(columns[at], scale * weightAt(at));
  }

  /** 1 + ⌊log2 N⌋ - ⌊log2 df⌋. */
  private idf(phrase: number): number {
    return Math.clz32(this.index.data.phrases.counts[phrase]) - Math.clz32(this.index.documentCount) + 1;
  }
}

/**
 * A sense's label. From the root's heaviest branch, descends while the heaviest child has 60% of that branch's
 * weight, or only a third of that weight if the current node holds over 20% of all documents.
 */
export function representative({ data, documentCount }: ConceptIndex, root: Branch): number {
  let [branch] = root.children;
  const total = branch.weight;
  const minWeight = (): number => (5 * data.sizes[branch.node] > documentCount ? total / 3 : 0.6 * total);
  while (branch.children[0]?.weight >= minWeight()) [branch] = branch.children;
  return branch.node;
}

/** Average-linkage agglomerative clustering, weighted by the groups' weights. It overwrites `similarity`. */
function averageLinkage(groups: readonly MentionGroup[], similarity: Float64Array): MentionGroup[][] {
  const count = groups.length;
  const clusters = groups.map((group) => [group]);
  const active = groups.map((_, i) => i);
  for (;;) {
    let max = MIN_SIMILARITY;
    let kept = -1;
    let merged = -1;
    for (let i = 1; i < active.length; i++) {
      for (let j = 0; j < i; j++) {
        if (similarity[active[i] * count + active[j]] <= max) continue;
        kept = active[j];
        merged = active[i];
        max = similarity[merged * count + kept];
      }
    }
    if (kept < 0) return active.map((cluster) => clusters[cluster]);
    const share = totalWeight(clusters[kept]) / (totalWeight(clusters[kept]) + totalWeight(clusters[merged]));
    for (const other of active) {
      const mean =
        share * similarity[kept * count + other] + (1 - share) * similarity[merged * count + other];
      similarity[kept * count + other] = similarity[other * count + kept] = mean;
    }
    clusters[kept].push(...clusters[merged]);
    active.splice(active.indexOf(merged), 1);
  }
}
