import { ANALYZERS, type AnalyzerName } from "./analyzer.js";
import type { Bigrams } from "./bigrams.js";
import { getWord } from "./fingerprint.js";
import type { DictionaryData } from "./languages/dictionary.js";
import { ABSENT, PairTable } from "./pair-table.js";
import { type Subwords, UnknownWordResolver } from "./subwords.js";
import type { TextBatch } from "./text-batch.js";
import { type ForeignWords, Tokenizer, UNKNOWN } from "./tokenizer.js";

/** Maps text to the rows of a model's matrices. The first rows are the terms; the tables are `PairTable` slots. */
export interface Vocabulary {
  readonly analyzer: AnalyzerName;
  /** From a word's fingerprint to its term. */
  readonly words: Int32Array;
  /** From a stem's fingerprint to its term, unless `words` already maps it so. Finds unseen forms of known words. */
  readonly stems: Int32Array;
  /** Each term as people most often write it. */
  readonly spellings: TextBatch;
  /** Each row's weight in a query: its idf, or in the default method a power of it, maybe times a supervised weight. */
  readonly weights: Float32Array;
  readonly bigrams?: Bigrams;
  /** From the fingerprint of an advertiser's key to the row of its trade. */
  readonly advertisers?: Int32Array;
  /**
   * How surely each row names a product, from 0 to 1. An ad's surest row gains `boost` times that after the vector is
   * normalised, so that no amount of talk around it can outvote it.
   */
  readonly products?: { readonly shares: Float32Array; readonly boost: number };
  readonly subwords?: Subwords;
  /** With it, a text in another language is translated before its terms are looked up. */
  readonly dictionary?: DictionaryData;
}

export function termCount(vocabulary: Vocabulary): number {
  return vocabulary.spellings.ends.length;
}

/** A tokenizer whose tokens are the vocabulary's rows. */
export function createTokenizer(vocabulary: Vocabulary, foreign?: ForeignWords): Tokenizer {
  const analyzer = ANALYZERS[vocabulary.analyzer];
  const words = new PairTable(vocabulary.words);
  const stems = new PairTable(vocabulary.stems);
  const resolver = vocabulary.subwords && new UnknownWordResolver(vocabulary.subwords, words);
  const resolve = (word: string): number[] => {
    const stem = analyzer.term(word);
    const listed = getWord(stems, stem);
    const term = listed === ABSENT ? getWord(words, stem) : listed;
    if (term >= 0) return [term];
    return resolver ? resolver.resolve(word, stem) : [UNKNOWN];
  };
  return new Tokenizer(analyzer, words, resolve, foreign);
}
