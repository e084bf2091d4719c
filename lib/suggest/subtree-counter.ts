import { appendTo } from "../arrays.js";
import { rowCount } from "../sparse/csr.js";
import { topK } from "../sparse/top-k.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import type { Concepts } from "./concepts.js";
import { ListReader } from "./id-lists.js";

/** Ranks one concept's phrases at a time by DF-ICF: their share of its subtree's documents × their ICF. */
export class SubtreeCounter {
  /** The score of each phrase that `best` gave last. */
  readonly scores: Float64Array;
  /** How many documents the latest subtree holds. */
  documents = 0;
  /** The first `size` entries are the subtree's phrases. */
  private readonly found: Uint32Array;
  private size = 0;
  /** For each phrase, interleaved for locality: its document count, category count, and last category counted + 1. */
  private readonly tallies: Uint32Array;
  private readonly categoryTotals: Uint32Array;
  /** Inverse category frequency: icf[n] = ln(1 + concepts / (n + 1)), if n categories outside the subtree hold it. */
  private readonly icf: Float64Array;
  private readonly phrases: ListReader;
  private readonly documentsOfNode = new Map<number, number[]>();
  private readonly seenIn: Uint32Array;
  private round = 0;

  constructor(
    private readonly taxonomy: Taxonomy,
    { phrases, documentPhrases, documentNodes }: Omit<Concepts, "sizes" | "contents">,
  ) {
    const phraseCount = phrases.counts.length;
    this.scores = new Float64Array(phraseCount);
    this.found = new Uint32Array(phraseCount);
    this.tallies = new Uint32Array(3 * phraseCount);
    this.phrases = new ListReader(documentPhrases, phraseCount);
    this.seenIn = new Uint32Array(rowCount(documentNodes));
    const nodes = new ListReader(documentNodes, taxonomy.size);
    for (let document = 0; document < this.seenIn.length; document++)
      for (let i = nodes.read(document) - 1; i >= 0; i--)
        appendTo(this.documentsOfNode, nodes.ids[i], document);
    this.count(ROOT);
    this.categoryTotals = this.found.map((_, phrase) => this.tallies[3 * phrase + 1]);

    // The concepts are the categories with documents and their ancestors, which the loop visits as it adds them.
    const nonEmpty = new Set(this.documentsOfNode.keys());
    for (const node of nonEmpty) if (taxonomy.parents[node] !== ROOT) nonEmpty.add(taxonomy.parents[node]);
    const concepts = nonEmpty.size;
    this.icf = new Float64Array(concepts + 1).map((_, outside) => Math.log(concepts / (outside + 1) + 1));
  }

  /** A concept's `k` best phrases: by DF-ICF, or without the ICF. */
  best(node: number, k: number, measure: "df-icf" | "df" = "df-icf"): number[] {
    const { found, tallies, scores } = this;
    this.count(node);
    for (let i = 0; i < this.size; i++) {
      const phrase = found[i];
      const outside = this.categoryTotals[phrase] - tallies[3 * phrase + 1];
      scores[phrase] = (tallies[3 * phrase] / this.documents) * (measure === "df" ? 1 : this.icf[outside]);
    }
    return topK(found, this.size, scores, k);
  }

  private count(top: number): void {
    const { found, tallies } = this;
    for (let i = 0; i < this.size; i++) {
      const at = 3 * found[i];
      tallies[at] = tallies[at + 1] = tallies[at + 2] = 0;
    }
    this.size = this.documents = 0;
    this.round++;
    this.addSubtree(top);
  }

  private addSubtree(node: number): void {
    const { found, tallies, phrases, seenIn } = this;
    for (const document of this.documentsOfNode.get(node) ?? []) {
      // A document may have several categories in one subtree.
      const isNew = +(seenIn[document] !== this.round);
      seenIn[document] = this.round;
      this.documents += isNew;
      const count = phrases.read(document);
      const { ids } = phrases;
      for (let i = 0; i < count; i++) {
        const tally = 3 * ids[i];
        if (tallies[tally] === 0) found[this.size++] = ids[i];
        tallies[tally] += isNew;
        tallies[tally + 1] += +(tallies[tally + 2] !== node + 1);
        tallies[tally + 2] = node + 1;
      }
    }
    for (const child of this.taxonomy.children(node)) this.addSubtree(child);
  }
}
