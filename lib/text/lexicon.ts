import { ANALYZERS, type Analyzer, type AnalyzerName } from "./analyzer.js";
import { getWord, setWord } from "./fingerprint.js";
import { ABSENT, PairTable } from "./pair-table.js";
import { stopWords } from "./stop-words.js";
import { concatTexts, packTexts, type TextBatch } from "./text-batch.js";
import { IGNORED, Tokenizer } from "./tokenizer.js";
import type { Vocabulary } from "./vocabulary.js";

/** Numbers words and their terms as it meets them: a vocabulary under construction. */
export class Lexicon {
  readonly analyzer: Analyzer;
  readonly words: string[] = [];
  readonly wordCounts: number[] = [];
  readonly termOfWord: number[] = [];
  readonly terms: string[] = [];
  /** Its tokens are word numbers. */
  readonly tokenizer: Tokenizer;
  private readonly wordTable = new PairTable();
  private readonly chosenSpellings = new Map<number, string>();
  private readonly termTable = new PairTable();

  constructor(
    analyzer: AnalyzerName,
    private readonly ignored: readonly string[] = stopWords(analyzer),
  ) {
    this.analyzer = ANALYZERS[analyzer];
    for (const word of ignored) setWord(this.wordTable, word, IGNORED);
    this.tokenizer = new Tokenizer(this.analyzer, this.wordTable, (word) => [this.addWord(word)]);
  }

  /** Adds a normalised word if it is new, and returns its term, or `IGNORED`. */
  add(word: string): number {
    const [number] = this.tokenizer.tokensOf(word);
    return number === undefined ? IGNORED : this.termOfWord[number];
  }

  /** Adds and counts the words of every text. */
  addTexts(texts: TextBatch): this {
    const { tokenizer, wordCounts } = this;
    for (let text = 0; text < texts.ends.length; text++) {
      const count = tokenizer.scan(texts, text);
      for (let i = 0; i < count; i++) if (tokenizer.tokens[i] >= 0) wordCounts[tokenizer.tokens[i]]++;
    }
    return this;
  }

  /** Adds a word, and makes it the spelling of its term. */
  addAsSpelling(word: string): number {
    const term = this.add(word);
    this.chosenSpellings.set(term, word);
    return term;
  }

  /** Unless one was chosen, each term's commonest word, or its first among equals. */
  spellings(): string[] {
    const best = new Int32Array(this.terms.length).fill(ABSENT);
    this.termOfWord.forEach((term, word) => {
      if (best[term] === ABSENT || this.wordCounts[word] > this.wordCounts[best[term]]) best[term] = word;
    });
    return Array.from(best, (word, term) => this.chosenSpellings.get(term) ?? this.words[word]);
  }

  /** The words' ids, by descending count. */
  commonestFirst(): number[] {
    return this.words
      .map((_, word) => word)
      .sort((left, right) => this.wordCounts[right] - this.wordCounts[left]);
  }

  /** The vocabulary of all that was added, with every term's weight at 1. */
  finish(): Vocabulary {
    // With linear probing, the words inserted first take the fewest probes, so common words go in first.
    const words = PairTable.withRoom(this.wordTable.size);
    for (const word of this.ignored) setWord(words, word, IGNORED);
    for (const word of this.commonestFirst()) setWord(words, this.words[word], this.termOfWord[word]);
    const stems = new PairTable();
    this.terms.forEach((stem, term) => {
      if (getWord(words, stem) !== term) setWord(stems, stem, term);
    });
    return {
      analyzer: this.analyzer.name,
      words: words.slots,
      stems: stems.slots,
      spellings: concatTexts([packTexts(this.spellings())]),
      weights: new Float32Array(this.terms.length).fill(1),
    };
  }

  private addWord(word: string): number {
    const text = this.analyzer.term(word);
    let term = getWord(this.termTable, text);
    if (term === ABSENT) {
      term = this.terms.push(text) - 1;
      setWord(this.termTable, text, term);
    }
    setWord(this.wordTable, word, this.words.length);
    this.termOfWord.push(term);
    this.wordCounts.push(0);
    return this.words.push(word) - 1;
  }
}
