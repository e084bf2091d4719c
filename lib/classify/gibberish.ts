import type { Queries } from "../sparse/queries.js";
import { ANALYZERS } from "../text/analyzer.js";
import { FUNCTION_WORDS } from "../text/function-words.js";
import { type TextBatch, textAt, textStart } from "../text/text-batch.js";
import { UNKNOWN } from "../text/tokenizer.js";
import type { Vectorizer } from "../text/vectorizer.js";
import type { Vocabulary } from "../text/vocabulary.js";

/** Numbers, lone letters, held keys, function words and placeholders. They may tip an answer, but cannot carry one. */
export const FILLER = 1;
/** What random keys hit by chance: two letters, three of one, a number with a unit, or an unknown word's 4-grams. */
export const SCRAP = 2;
/** Three letters: a word among words, and a scrap among unknown ones. */
const SHORT_WORD = 3;
export const WORD = 4;

const FILLER_SHAPE = /^(?:\d+|[a-z]|([a-z])\1{3,}|qwerty|null|nan|undefined|none|tbd|blah|lorem|ipsum)$/;
const SCRAP_SHAPE = /^(?:[a-z]{2}|([a-z])\1+)$|^\d/;
const SHORT_SHAPE = /^[a-z]{3}$/;
/** As in "H&M" and "A/C", but not "N/A". */
const INITIALS = /[a-z]&[a-z]|[a-z]\/[b-z]/i;
const DUMMY_TEXT = /^lorem ipsum dolor/i;
const LOWER_CASE = 0x20;
const LETTER_L = 0x6c;
const LETTER_M = 0x6d;

/**
 * Tells texts that say something from those that don't. A query has unit length, so its scores alone cannot:
 * "0" would speak as loudly as "hotel".
 */
export class Substance {
  /** Each term's grade, or 0 until it is first met. */
  private readonly grades: Uint8Array;

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly vectorizer: Vectorizer,
  ) {
    this.grades = new Uint8Array(vocabulary.spellings.ends.length);
  }

  /** `FILLER`, `SCRAP` or `WORD`, for the text that the vectorizer has just made the open query. */
  of(texts: TextBatch, index: number, { rows, start, size }: Queries): number {
    if (isDummyText(texts, index)) return FILLER;
    for (let at = start; at < size; at++)
      if (rows[at] < this.grades.length && this.grade(rows[at]) === WORD) return WORD;
    return size > start ? this.weighScraps(textAt(texts, index)) : FILLER;
  }

  /** Goes by the words as written: a query shows no unknown words, and has one term for "will" and "wills". */
  private weighScraps(text: string): number {
    let best = INITIALS.test(text) ? SCRAP : FILLER;
    let surplus = 0;
    let hasGrams = false;
    for (const word of ANALYZERS[this.vocabulary.analyzer].words(text)) {
      const tokens = this.vectorizer.tokenizer.tokensOf(word);
      if (tokens.length === 0 || gradeOf(word) === FILLER) continue;
      if (tokens[0] === UNKNOWN) {
        surplus--;
        hasGrams ||= tokens.length > 1;
      } else {
        surplus++;
        best = Math.max(best, Math.min(gradeOf(word), SHORT_WORD));
      }
    }
    if (best === SHORT_WORD && surplus > 0) return WORD;
    return hasGrams || best === SHORT_WORD || (best === SCRAP && surplus >= 0) ? SCRAP : FILLER;
  }

  private grade(term: number): number {
    this.grades[term] ||= gradeOf(textAt(this.vocabulary.spellings, term).toLowerCase());
    return this.grades[term];
  }
}

function gradeOf(word: string): number {
  if (FUNCTION_WORDS.has(word) || FILLER_SHAPE.test(word)) return FILLER;
  if (SCRAP_SHAPE.test(word)) return SCRAP;
  return SHORT_SHAPE.test(word) ? SHORT_WORD : WORD;
}

/** Typesetters' Latin has real words in it, such as "sit" and "magna". Two bytes spare most texts the decoding. */
function isDummyText(texts: TextBatch, index: number): boolean {
  const start = textStart(texts, index);
  return (
    (texts.bytes[start] | LOWER_CASE) === LETTER_L &&
    (texts.bytes[start + 4] | LOWER_CASE) === LETTER_M &&
    DUMMY_TEXT.test(textAt(texts, index))
  );
}
