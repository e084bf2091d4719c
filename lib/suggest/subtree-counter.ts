import { type SparseMatrix, transpose } from "../sparse/csr.js";
import { topK } from "../sparse/top-k.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import { type IdLists, ListReader } from "./id-lists.js";

/** Counts the phrases of one concept at a time, and ranks them. */
export class SubtreeCounter {
  /** The score of each phrase that `best` gave last. */
  readonly scores: Float64Array;
  /** How many documents the latest subtree holds. */
  documents = 0;
  /** The first `size` entries are the subtree's phrases. */
  private readonly found: Uint32Array;
  private size = 0;
  /** For each phrase, side by side for the cache: its documents, its categories, and the last of those plus 1. */
  private readonly tallies: Uint32Array;
  private readonly categoryTotals: Uint32Array;
  /** ICF, by how many categories outside a subtree hold a phrase. */
  private readonly rarities: Float64Array;
  private readonly phrases: ListReader;
  private readonly documentsOfNode: SparseMatrix;
  private readonly seenIn: Uint32Array;
  private round = 0;

  constructor(
    private readonly taxonomy: Taxonomy,
    labels: SparseMatrix,
    documentPhrases: IdLists,
    phraseCount: number,
  ) {
    this.scores = new Float64Array(phraseCount);
    this.found = new Uint32Array(phraseCount);
    this.tallies = new Uint32Array(3 * phraseCount);
    this.phrases = new ListReader(documentPhrases, phraseCount);
    this.documentsOfNode = transpose(labels);
    this.seenIn = new Uint32Array(this.documentsOfNode.columnCount);
    this.count(ROOT);
    this.categoryTotals = this.found.map((_, phrase) => this.tallies[3 * phrase + 1]);

    const isConcept = new Uint8Array(taxonomy.size);
    for (const label of labels.columns) {
      for (let node = label; node !== ROOT && !isConcept[node]; node = taxonomy.parents[node])
        isConcept[node] = 1;
    }
    const concepts = isConcept.reduce((sum, one) => sum + one, 0);
    this.rarities = new Float64Array(concepts + 1).map((_, outside) =>
      Math.log(concepts / (outside + 1) + 1),
    );
  }

  /** A concept's `most` best phrases: by DF-ICF, or by their share of its documents alone. */
  best(node: number, most: number, measure: "df-icf" | "df" = "df-icf"): number[] {
    const { found, tallies, scores } = this;
    this.count(node);
    for (let i = 0; i < this.size; i++) {
      const phrase = found[i];
      const outside = this.categoryTotals[phrase] - tallies[3 * phrase + 1];
      scores[phrase] =
        (tallies[3 * phrase] / this.documents) * (measure === "df" ? 1 : this.rarities[outside]);
    }
    return topK(found, this.size, scores, most);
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
    if (node !== ROOT) this.addOwn(node);
    for (const child of this.taxonomy.children(node)) this.addSubtree(child);
  }

  private addOwn(node: number): void {
    const { offsets, columns } = this.documentsOfNode;
    const { found, tallies, phrases, seenIn } = this;
    for (let at = offsets[node]; at < offsets[node + 1]; at++) {
      // A document may have several categories in one subtree.
      const isNew = +(seenIn[columns[at]] !== this.round);
      seenIn[columns[at]] = this.round;
      this.documents += isNew;
      const count = phrases.read(columns[at]);
      const { ids } = phrases;
      for (let i = 0; i < count; i++) {
        const tally = 3 * ids[i];
        if (tallies[tally] === 0) found[this.size++] = ids[i];
        tallies[tally] += isNew;
        tallies[tally + 1] += +(tallies[tally + 2] !== node + 1);
        tallies[tally + 2] = node + 1;
      }
    }
  }
}
