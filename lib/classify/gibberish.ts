import type { Queries } from "../sparse/queries.js";
import { ANALYZERS } from "../text/analyzer.js";
import { FUNCTION_WORDS, hasEnglishGrammar } from "../text/function-words.js";
import { type TextBatch, textAt } from "../text/text-batch.js";
import { UNKNOWN } from "../text/tokenizer.js";
import type { Vectorizer } from "../text/vectorizer.js";
import type { Vocabulary } from "../text/vocabulary.js";
import { isPlaceholder } from "./placeholders.js";

// What the filter may find in a text, as flags.
/** Nothing but filler, so it gets no category. */
export const NO_CONTENT = 1;
/** Only short words or 4-grams were recognised, which random typing could match by chance. */
export const ONLY_FRAGMENTS = 2;
export const MOSTLY_UNKNOWN = 4;

// Grades of a word, from the least to the most meaningful.
/** Numbers, lone letters, a repeated key, function words and placeholders such as "null". */
const FILLER = 1;
/** Two letters, one letter three times as in "aaa", or a number with a unit. */
const FRAGMENT = 2;
/** Three letters: a word if most words around it are known, and otherwise a fragment. */
const SHORT_WORD = 3;
const WORD = 4;

const FILLER_SHAPE = /^(?:\d+|[a-z]|([a-z])\1{3,}|qwerty|null|nan|undefined|none|tbd|blah|lorem|ipsum)$/;
const FRAGMENT_SHAPE = /^(?:[a-z]{2}|([a-z])\1+)$|^\d/;
const SHORT_SHAPE = /^[a-z]{3}$/;
/** As in "H&M" and "A/C", but not "N/A". */
const INITIALS = /[a-z]&[a-z]|[a-z]\/[b-z]/i;

/**
 * Finds texts that should get no category. Scores alone cannot, as every query has unit length: the text "0"
 * scores as high as "hotel".
 */
export class GibberishFilter {
  /** Each term's grade, or 0 until it is first met. */
  private readonly grades: Uint8Array;
  private readonly isEnglish: boolean;

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly vectorizer: Vectorizer,
  ) {
    this.grades = new Uint8Array(vocabulary.spellings.ends.length);
    this.isEnglish = hasEnglishGrammar(ANALYZERS[vocabulary.analyzer]);
  }

  /** The flags for a text whose vector has just been appended to `queries`, as its last, unfinished query. */
  doubts(texts: TextBatch, index: number, { rows, start, size }: Queries): number {
    if (size === start || isPlaceholder(texts, index)) return NO_CONTENT;
    const unknown = this.vectorizer.knownSurplus < 0 ? MOSTLY_UNKNOWN : 0;
    for (let at = start; at < size; at++)
      if (rows[at] < this.grades.length && this.grade(rows[at]) === WORD) return unknown;
    const { foreign } = this.vectorizer;
    return (
      unknown | this.doubtsOfWords(foreign?.isTranslated ? foreign.translator.text() : textAt(texts, index))
    );
  }

  /** Grades the raw words, since the query drops unknown words and stems "will" and "wills" to one term. */
  private doubtsOfWords(text: string): number {
    let best = INITIALS.test(text) ? FRAGMENT : FILLER;
    // Known words less unknown ones.
    let surplus = 0;
    let hasGrams = false;
    for (const word of ANALYZERS[this.vocabulary.analyzer].words(text)) {
      const tokens = this.vectorizer.tokenizer.tokensOf(word);
      if (tokens.length === 0 || this.gradeOf(word) === FILLER) continue;
      if (tokens[0] === UNKNOWN) {
        surplus--;
        hasGrams ||= tokens.length > 1;
      } else {
        surplus++;
        best = Math.max(best, Math.min(this.gradeOf(word), SHORT_WORD));
      }
    }
    if (best === SHORT_WORD && surplus > 0) return 0;
    return hasGrams || best === SHORT_WORD || (best === FRAGMENT && surplus >= 0)
      ? ONLY_FRAGMENTS
      : NO_CONTENT;
  }

  private grade(term: number): number {
    this.grades[term] ||= this.gradeOf(textAt(this.vocabulary.spellings, term).toLowerCase());
    return this.grades[term];
  }

  private gradeOf(word: string): number {
    if ((this.isEnglish && FUNCTION_WORDS.has(word)) || FILLER_SHAPE.test(word)) return FILLER;
    if (FRAGMENT_SHAPE.test(word)) return FRAGMENT;
    return SHORT_SHAPE.test(word) ? SHORT_WORD : WORD;
  }
}
