import { stem } from "porter2";

export const ANALYZER_NAMES = ["english", "plain"] as const;
export type AnalyzerName = (typeof ANALYZER_NAMES)[number];

/** Turns text into words, and words into terms. It works on strings, so hot paths remember its answers. */
export interface Analyzer {
  readonly name: AnalyzerName;
  /** The words of a text, normalised and in lower case. */
  words(text: string): string[];
  term(word: string): string;
}

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const ASCII_WORD = /^[0-9A-Za-z]+$/;
const LETTERS = /^[a-z]+$/;
/** Signs that would otherwise decompose into letters, as in "Acme™". */
const SYMBOLS = /\p{S}/gu;
const LATIN_ACCENTS = /(?<=[a-z])\p{M}+/gu;
const INVISIBLE = /[\u00ad\u2060\ufeff]/g;
const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const LONGEST_SEGMENTED = /.{1,256}/gu;

let segmenter: Intl.Segmenter | undefined;

function segment(run: string): string[] {
  if (!UNSPACED_SCRIPT.test(run)) return [run];
  segmenter ??= new Intl.Segmenter("und", { granularity: "word" });
  const words = segmenter;
  // The segmenter takes quadratic time on long runs.
  return (run.match(LONGEST_SEGMENTED) ?? []).flatMap((part) =>
    Array.from(words.segment(part), (it) => it.segment),
  );
}

const plain: Analyzer = {
  name: "plain",
  words: (text) => text.toLowerCase().normalize("NFC").match(WORD) ?? [],
  term: (word) => word,
};

const english: Analyzer = {
  name: "english",
  words(text) {
    if (ASCII_WORD.test(text)) return [text.toLowerCase()];
    const decomposed = text.replace(INVISIBLE, "").replace(SYMBOLS, " ").normalize("NFKD");
    return plain.words(decomposed.toLowerCase().replace(LATIN_ACCENTS, "")).flatMap(segment);
  },
  term: (word) => (isLetters(word) ? stem(word) : word),
};

/** Whether a word is all unaccented letters, unlike a model number or a word of another script. */
export function isLetters(word: string): boolean {
  return LETTERS.test(word);
}

export const ANALYZERS: Readonly<Record<AnalyzerName, Analyzer>> = { english, plain };
