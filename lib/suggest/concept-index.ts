import { asBuffer } from "../arrays.js";
import { rowCount } from "../sparse/csr.js";
import type { Taxonomy } from "../taxonomy/taxonomy.js";
import type { Analyzer } from "../text/analyzer.js";
import { FIELD_SEPARATOR, textStart } from "../text/text-batch.js";
import type { Concepts } from "./concepts.js";
import { ListReader } from "./id-lists.js";
import { postingOf } from "./postings.js";

export const NO_PHRASE = -1;

export interface Scored {
  readonly phrase: number;
  readonly score: number;
}

export function byScore(left: Scored, right: Scored): number {
  return right.score - left.score || left.phrase - right.phrase;
}

/** Reads a model's phrase dictionary, inverted index (`postings`) and forward index (`documentPhrases`). */
export class ConceptIndex {
  readonly phraseCount: number;
  readonly documentCount: number;
  readonly postings: ListReader;
  readonly documentPhrases: ListReader;
  readonly documentNodes: ListReader;
  private readonly text: Buffer;

  constructor(
    readonly data: Concepts,
    readonly taxonomy: Taxonomy,
    readonly analyzer: Analyzer,
  ) {
    const { texts, postings } = data.phrases;
    this.phraseCount = texts.ends.length;
    this.documentCount = rowCount(data.documentNodes);
    this.postings = new ListReader(postings, postingOf(this.documentCount, 0));
    this.documentPhrases = new ListReader(data.documentPhrases, this.phraseCount);
    this.documentNodes = new ListReader(data.documentNodes, taxonomy.size);
    this.text = asBuffer(texts.bytes);
  }

  /** The phrase with this key, or `NO_PHRASE`. */
  find(key: string): number {
    for (let low = 0, high = this.phraseCount; low < high; ) {
      const middle = (low + high) >>> 1;
      const found = this.key(middle);
      if (found === key) return middle;
      if (found < key) low = middle + 1;
      else high = middle;
    }
    return NO_PHRASE;
  }

  /** The keys of its words, joined by spaces. */
  key(phrase: number): string {
    const entry = this.entry(phrase);
    const end = entry.indexOf(FIELD_SEPARATOR);
    return end < 0 ? entry : entry.slice(0, end);
  }

  spelling(phrase: number): string {
    const entry = this.entry(phrase);
    return entry.slice(entry.indexOf(FIELD_SEPARATOR) + 1);
  }

  private entry(phrase: number): string {
    const { texts } = this.data.phrases;
    return this.text.toString("utf8", textStart(texts, phrase), texts.ends[phrase]);
  }
}
