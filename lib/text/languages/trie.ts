import { ABSENT } from "../pair-table.js";
import type { Dictionary } from "./dictionary.js";

/** In a node's summary. Each other bit is a Bloom filter's, for the labels of its edges. */
const HAS_SENSE = 1;
const bitOf = (label: number): number => (1 << (Math.imul(label, 0x9e3779b1) >>> 27)) & ~HAS_SENSE || 2;

export const isEntry = (summary: number): boolean => (summary & HAS_SENSE) !== 0;
export const mayLead = (summary: number, label: number): boolean => (summary & bitOf(label)) !== 0;

/** Walks a dictionary's edges. Most steps lead nowhere, which a node's summary tells without a look-up. */
export class Trie {
  readonly summaries: Int32Array;

  constructor(private readonly dictionary: Dictionary) {
    const { offsets } = dictionary.data;
    const summaries = new Int32Array(offsets.length - 1);
    dictionary.edges.forEach((from, label, to) => {
      summaries[from] |= bitOf(label);
      if (offsets[to] < offsets[to + 1]) summaries[to] |= HAS_SENSE;
    });
    this.summaries = summaries;
  }

  next(node: number, label: number): number {
    return mayLead(this.summaries[node], label) ? this.dictionary.edges.get(node, label) : ABSENT;
  }
}
