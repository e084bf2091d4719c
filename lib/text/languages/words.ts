// Cuts text into the words that a dictionary is keyed by.
import { normalize } from "../analyzer.js";

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー`;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const RUN = new RegExp(`[${UNSPACED}]{1,4096}|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]){1,4096}`, "gu");
const ASCII_WORD = /^[0-9A-Za-z]+$/;
/** Signs that would decompose into letters, the dot that "İ" leaves in lower case, and invisible marks. */
const SYMBOLS = /\p{S}/gu;
const DROPPED = /\u0307|\ufe0e|\ufe0f|[\u00ad\u2060\ufeff]/g;

/** Whether a word of `wordsOf` is a run of Chinese or Japanese, which is yet to be segmented. */
export function isUnspaced(word: string): boolean {
  return word >= "\u2e80" && STARTS_UNSPACED.test(word);
}

/** In lower case, with their accents. */
export function wordsOf(text: string): string[] {
  if (ASCII_WORD.test(text)) return [text.toLowerCase()];
  return normalize(text.replace(SYMBOLS, " "), "NFKC").toLowerCase().replace(DROPPED, "").match(RUN) ?? [];
}

/** By its first letter. */
export function isLatin(word: string): boolean {
  return word < "\u0370" || (word >= "\u1e00" && word < "\u1f00");
}
