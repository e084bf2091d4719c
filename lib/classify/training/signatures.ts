import { hashWord, mixFirst } from "../../text/fingerprint.js";
import { Lexicon } from "../../text/lexicon.js";
import type { TextBatch } from "../../text/text-batch.js";
import { FIELD_END } from "../../text/tokenizer.js";

/** A document's heaviest words, heaviest first. */
export interface Signature {
  readonly document: number;
  readonly words: readonly number[];
  readonly weights: readonly number[];
  readonly total: number;
  /** How many words it would have if none were left out as a number or a SKU. */
  readonly fullLength: number;
  /** Those of its words that few documents have, nearly all in its category, as a product's name is. */
  readonly rareWords: readonly number[];
}

/** Refitted by bench/fit/near-duplicates.ts. */
export const SIGNATURE = {
  /** The most words in one. A long boilerplate thus cannot outweigh the few words that are a document's own. */
  length: 10,
  /** What a word that says nothing of the category keeps of its idf. */
  floor: 0.1,
  /** The most documents that a rare word is in. */
  maxRareCount: 32,
};

/**
 * Weighs a word by idf · (floor + P(category | word)). Colours, sizes, cities and boilerplate are spread over the
 * categories, so they are light.
 */
export class Signatures {
  private readonly lexicon = new Lexicon("standard");
  private readonly inCorpus: number[] = [];
  private readonly inCategory: Uint32Array;
  private readonly hashes: Int32Array;
  private readonly minInCategory: number[];
  private readonly lastScan: number[] = [];
  private scans = 0;
  private readonly documentCount: number;

  constructor(
    private readonly texts: TextBatch,
    byCategory: readonly (readonly number[])[],
  ) {
    for (const documents of byCategory) {
      for (const document of documents) for (const word of this.wordsOf(document)) this.inCorpus[word]++;
    }
    const { words } = this.lexicon;
    this.documentCount = this.scans;
    this.inCategory = new Uint32Array(words.length);
    this.hashes = Int32Array.from(words, (word) => hashWord(word, mixFirst));
    this.minInCategory = words.map(minInCategory);
  }

  /** The signatures of all of one category's documents. Those with the same heaviest word are adjacent. */
  of(documents: readonly number[]): Signature[] {
    const { inCategory, hashes } = this;
    const seen: number[] = [];
    for (const document of documents)
      for (const word of this.wordsOf(document)) if (inCategory[word]++ === 0) seen.push(word);
    const signatures = documents.map((document) => this.signatureOf(document, documents.length));
    for (const word of seen) inCategory[word] = 0;
    const keyOf = ({ words }: Signature): number => hashes[words[0]] ?? 0;
    return signatures.sort((left, right) => keyOf(left) - keyOf(right));
  }

  private signatureOf(document: number, categorySize: number): Signature {
    const { inCategory, inCorpus, hashes } = this;
    const words: number[] = [];
    const weights: number[] = [];
    const all = this.wordsOf(document);
    for (const word of all) {
      if (inCategory[word] < this.minInCategory[word]) continue;
      const idf = Math.log((this.documentCount + 1) / inCorpus[word]);
      const weight = idf * (SIGNATURE.floor + inCategory[word] / inCorpus[word]);
      // An insertion sort, with ties broken by hash.
      let at = words.length;
      for (; at > 0 && (weight - weights[at - 1] || hashes[word] - hashes[words[at - 1]]) > 0; at--) {
        words[at] = words[at - 1];
        weights[at] = weights[at - 1];
      }
      words[at] = word;
      weights[at] = weight;
      if (words.length > SIGNATURE.length) {
        words.pop();
        weights.pop();
      }
    }
    const maxCount = Math.min(SIGNATURE.maxRareCount, categorySize / 2);
    const rareWords = words.filter((word) => inCorpus[word] <= Math.min(maxCount, 1.25 * inCategory[word]));
    return {
      document,
      words,
      weights,
      rareWords,
      fullLength: Math.min(all.length, SIGNATURE.length),
      total: weights.reduce((sum, weight) => sum + weight, 0),
    };
  }

  /** A document's distinct words. Those of its URL count only if it has no others. */
  private wordsOf(document: number): number[] {
    const { tokenizer } = this.lexicon;
    const count = tokenizer.scan(this.texts, document);
    const { lastScan, inCorpus } = this;
    while (lastScan.length < this.lexicon.words.length) {
      lastScan.push(0);
      inCorpus.push(0);
    }
    const scan = ++this.scans;
    const words: number[] = [];
    for (let i = 0, fields = 0; i < count; i++) {
      const token = tokenizer.tokens[i];
      if (token === FIELD_END) {
        if (++fields === 2 && words.length > 0) break;
      } else if (lastScan[token] !== scan) {
        lastScan[token] = scan;
        words.push(token);
      }
    }
    return words;
  }
}

/**
 * In how many of a category's documents a word must be to count. A number, such as a price, never does. A word with a
 * digit that only one document has is taken for a SKU.
 */
function minInCategory(word: string): number {
  if (!/\p{N}/u.test(word)) return 1;
  return /\p{L}/u.test(word) ? 2 : Number.POSITIVE_INFINITY;
}
