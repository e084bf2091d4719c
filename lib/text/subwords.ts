import { isLetters } from "./analyzer.js";
import { getWord } from "./fingerprint.js";
import { ABSENT, PairTable } from "./pair-table.js";
import { IGNORED, UNKNOWN } from "./tokenizer.js";

/** For out-of-vocabulary words: 4-grams and spelling correction. The tables are `PairTable` slots. */
export interface Subwords {
  /** From the fingerprint of four characters to their row. */
  readonly grams: Int32Array;
  /** From the fingerprint of a common word, or of one of its deletion variants, to its term. */
  readonly deletionVariants: Int32Array;
  /** The terms below this are in the training documents; the others are known only from word vectors or the query log. */
  readonly trainedTerms: number;
}

const GRAM_LENGTH = 4;
/** Longer words are identifiers, and only their start is read. */
const MAX_WORD_LENGTH = 40;
/** Shorter words are not spell-corrected, as too many real ones are one edit apart. */
export const MIN_CORRECTED_LENGTH = 6;
const MIN_COMPOUND_LENGTH = 7;

/** Visits each character 4-gram of `<term>`, as a range of that string. */
export function forEachGram(term: string, visit: (marked: string, start: number, end: number) => void): void {
  const marked = `<${term.slice(0, MAX_WORD_LENGTH)}>`;
  for (let start = 0; start + GRAM_LENGTH <= marked.length; start++)
    visit(marked, start, start + GRAM_LENGTH);
}

/**
 * SymSpell's deletion variants: visits the index of each letter to drop, never the first, then `word.length` for
 * the word itself. Words that share a variant are at most one deletion and one insertion apart.
 */
export function forEachDeletionVariant(word: string, visit: (skip: number) => void): void {
  if (word.length > MAX_WORD_LENGTH || !isLetters(word)) return;
  for (let skip = 1; skip <= word.length; skip++) visit(skip);
}

/** Reads an unseen word as a misspelling, as words joined up, or else by its character 4-grams. */
export class UnknownWordResolver {
  private readonly grams: PairTable;
  private readonly deletionVariants: PairTable;
  private readonly pieces = new Uint8Array(MAX_WORD_LENGTH + 1);
  private readonly cuts = new Uint8Array(MAX_WORD_LENGTH + 1);

  constructor(
    private readonly subwords: Subwords,
    private readonly words: PairTable,
  ) {
    this.grams = new PairTable(subwords.grams);
    this.deletionVariants = new PairTable(subwords.deletionVariants);
  }

  resolve(word: string, stem: string): number[] {
    return this.correct(word) ?? this.split(word) ?? this.toGrams(stem);
  }

  private correct(word: string): number[] | undefined {
    if (word.length < MIN_CORRECTED_LENGTH) return undefined;
    let best = Number.POSITIVE_INFINITY;
    forEachDeletionVariant(word, (skip) => {
      const term = getWord(this.deletionVariants, word, 0, word.length, skip);
      // Terms are numbered as they were met, so common ones come early.
      if (term !== ABSENT) best = Math.min(best, term);
    });
    return Number.isFinite(best) ? [best] : undefined;
  }

  /** Decompounding: the fewest known words that spell `word`, by dynamic programming. */
  private split(word: string): number[] | undefined {
    const { length } = word;
    if (length < MIN_COMPOUND_LENGTH || length > MAX_WORD_LENGTH || !isLetters(word)) return undefined;
    const { pieces, cuts } = this;
    pieces.fill(length, 1);
    for (let start = 0; start < length; start++) {
      for (let end = start + 2; pieces[start] < length && end <= length; end++) {
        if (pieces[start] + 1 >= pieces[end] || this.piece(word, start, end) === ABSENT) continue;
        pieces[end] = pieces[start] + 1;
        cuts[end] = start;
      }
    }
    // Any string of letters splits into short enough pieces, so they must average 3.4 letters.
    if (pieces[length] > length / 3.4) return undefined;
    const terms: number[] = [];
    for (let end = length; end > 0; end = cuts[end]) terms.unshift(this.piece(word, cuts[end], end));
    return terms.filter((term) => term !== IGNORED);
  }

  private piece(word: string, start: number, end: number): number {
    const term = getWord(this.words, word, start, end);
    if (term < 0) return term;
    return end - start >= (term < this.subwords.trainedTerms ? 3 : 4) ? term : ABSENT;
  }

  private toGrams(stem: string): number[] {
    const tokens = [UNKNOWN];
    let count = 0;
    forEachGram(stem, (marked, start, end) => {
      count++;
      const row = getWord(this.grams, marked, start, end);
      if (row !== ABSENT) tokens.push(row);
    });
    // Half of the 4-grams must be known, as even gibberish has a few that are.
    return 2 * (tokens.length - 1) >= count ? tokens : [UNKNOWN];
  }
}
