// Cuts text into the words that a dictionary is keyed by.
import { ASCII_WORD, normalize, withoutSigns } from "../analyzer.js";

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー`;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const RUN = new RegExp(`[${UNSPACED}]{1,4096}|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]){1,4096}`, "gu");
/** The dot that "İ" leaves in lower case, and variation selectors. */
const DROPPED = /\u0307|\ufe0e|\ufe0f/g;

/** Whether a word of `wordsOf` is a run of Chinese or Japanese, which is yet to be segmented. */
export function isUnspaced(word: string): boolean {
  return word >= "\u2e80" && STARTS_UNSPACED.test(word);
}

/** In lower case, with their accents. */
export function wordsOf(text: string): string[] {
  if (ASCII_WORD.test(text)) return [text.toLowerCase()];
  return normalize(withoutSigns(text), "NFKC").toLowerCase().replace(DROPPED, "").match(RUN) ?? [];
}

/** By its first letter. */
export function isLatin(word: string): boolean {
  return word < "\u0370" || (word >= "\u1e00" && word < "\u1f00");
}
