import { isLetters } from "./analyzer.js";
import { fingerprint } from "./fingerprint.js";
import { ABSENT, PairTable } from "./pair-table.js";
import { IGNORED, UNKNOWN } from "./tokenizer.js";

/** What gives meaning to a word that is not in the vocabulary. The tables are `PairTable` slots. */
export interface Subwords {
  /** From the fingerprint of four characters to their row. */
  readonly grams: Int32Array;
  /** From the fingerprint of a common word, with or without one of its letters, to its term. */
  readonly typos: Int32Array;
  /** The terms below this are in the training documents; the others are known by hearsay. */
  readonly trainedTerms: number;
}

const GRAM_LENGTH = 4;
/** Longer words are identifiers, and only their start is read. */
const LONGEST_WORD = 40;
/** Too many shorter words are one slip apart. */
export const SHORTEST_CORRECTED = 6;
const SHORTEST_JOINED = 7;

/** Leaves the fingerprint of each of a term's character 4-grams in `fingerprint`, and calls `visit`. */
export function forEachGram(term: string, visit: () => void): void {
  const marked = `<${term.slice(0, LONGEST_WORD)}>`;
  for (let start = 0; start + GRAM_LENGTH <= marked.length; start++) {
    fingerprint.of(marked, start, start + GRAM_LENGTH);
    visit();
  }
}

/**
 * The same for a word, and for the word without each of its letters but the first. Two words that share one
 * of these differ by one letter added, dropped or changed, or by two swapped.
 */
export function forEachSlip(word: string, visit: () => void): void {
  if (word.length > LONGEST_WORD || !isLetters(word)) return;
  for (let skip = 1; skip <= word.length; skip++) {
    fingerprint.of(word, 0, word.length, skip);
    visit();
  }
}

/** Reads an unseen word as a misspelling, as words joined up, or else by its character 4-grams. */
export class WordGuesser {
  private readonly grams: PairTable;
  private readonly typos: PairTable;
  private readonly pieces = new Uint8Array(LONGEST_WORD + 1);
  private readonly cuts = new Uint8Array(LONGEST_WORD + 1);

  constructor(
    private readonly subwords: Subwords,
    private readonly words: PairTable,
  ) {
    this.grams = new PairTable(subwords.grams);
    this.typos = new PairTable(subwords.typos);
  }

  guess(word: string, stem: string): number[] {
    return this.correct(word) ?? this.split(word) ?? this.spell(stem);
  }

  private correct(word: string): number[] | undefined {
    if (word.length < SHORTEST_CORRECTED) return undefined;
    let best = Number.POSITIVE_INFINITY;
    forEachSlip(word, () => {
      const term = fingerprint.getFrom(this.typos);
      // Terms are numbered as they were met, so common ones come early.
      if (term !== ABSENT) best = Math.min(best, term);
    });
    return Number.isFinite(best) ? [best] : undefined;
  }

  /** Finds the fewest known words that spell `word`. */
  private split(word: string): number[] | undefined {
    const { length } = word;
    if (length < SHORTEST_JOINED || length > LONGEST_WORD || !isLetters(word)) return undefined;
    const { pieces, cuts } = this;
    pieces.fill(length, 1);
    for (let start = 0; start < length; start++) {
      for (let end = start + 2; pieces[start] < length && end <= length; end++) {
        if (pieces[start] + 1 >= pieces[end] || this.piece(word, start, end) === ABSENT) continue;
        pieces[end] = pieces[start] + 1;
        cuts[end] = start;
      }
    }
    // Any string of letters falls into enough scraps.
    if (pieces[length] > length / 3.4) return undefined;
    const terms: number[] = [];
    for (let end = length; end > 0; end = cuts[end]) terms.unshift(this.piece(word, cuts[end], end));
    return terms.filter((term) => term !== IGNORED);
  }

  private piece(word: string, start: number, end: number): number {
    const term = fingerprint.of(word, start, end).getFrom(this.words);
    if (term < 0) return term;
    return end - start >= (term < this.subwords.trainedTerms ? 3 : 4) ? term : ABSENT;
  }

  private spell(stem: string): number[] {
    const tokens = [UNKNOWN];
    let count = 0;
    forEachGram(stem, () => {
      count++;
      const row = fingerprint.getFrom(this.grams);
      if (row !== ABSENT) tokens.push(row);
    });
    // Gibberish has a familiar 4-gram now and then.
    return 2 * (tokens.length - 1) >= count ? tokens : [UNKNOWN];
  }
}
