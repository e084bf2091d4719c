import { stem } from "porter2";
import { fold, stemmerOf } from "./languages/stemmers.js";

/** The analyzers of single languages besides English, and each one's code. */
const LANGUAGES = {
  chinese: "zh",
  dutch: "nl",
  french: "fr",
  german: "de",
  indonesian: "id",
  italian: "it",
  japanese: "ja",
  polish: "pl",
  portuguese: "pt",
  russian: "ru",
  spanish: "es",
  turkish: "tr",
} as const;
type LanguageName = keyof typeof LANGUAGES;
const LANGUAGE_NAMES = Object.keys(LANGUAGES) as LanguageName[];

export const ANALYZER_NAMES = ["english", "standard", "plain", ...LANGUAGE_NAMES] as const;
export type AnalyzerName = (typeof ANALYZER_NAMES)[number];

/** Turns text into words, and words into terms. It works on strings, so hot paths cache its results. */
export interface Analyzer {
  /** For the model file. Behaviour depends on the two properties below, never on the name. */
  readonly name: AnalyzerName;
  /** The language whose stemmer, stop words and, for English, plurals apply, if any. */
  readonly language?: string;
  /** True for `plain`, which follows the published methods: no stop words, even in URLs, and no phrase filter. */
  readonly isUnfiltered: boolean;
  /** The words of a text, normalised and in lower case. */
  words(text: string): string[];
  term(word: string): string;
}

// A match is cut at 65,536 characters, here and in LATIN_ACCENTS: millions would overflow the RegExp engine's stack.
export const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]{0,65535}/gu;
export const ASCII_WORD = /^[0-9A-Za-z]+$/;
const LETTERS = /^[a-z]+$/;
/** Signs that would otherwise decompose into letters, as in "Acme™". */
const SYMBOLS = /\p{S}/gu;
const LATIN_ACCENTS = /(?<=[a-z])\p{M}{1,65536}/gu;
const INVISIBLE = /[\u00ad\u2060\ufeff]/g;
/** NFKC splits the Thai and Lao vowel AM in two, and the segmenter's dictionaries have it whole. */
const ALL_BUT_AM = /[^\u0e33\u0eb3]+/g;
const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** The segmenter takes quadratic time, so it gets 256 characters at once. */
const SEGMENTER_INPUT = /.{1,256}/gu;

/**
 * 30 marks that another follows. The joiner U+034F ends a run, and the two halfwidth sound marks are the only other
 * characters whose decomposition starts with a non-starter.
 */
const LONG_RUN_OF_MARKS = /(?:(?!\u034f)[\p{M}\uff9e\uff9f]){30}(?=(?!\u034f)[\p{M}\uff9e\uff9f])/gu;

/**
 * `String.normalize` in linear time. It sorts each run of marks by insertion, so a joiner is put after every 30,
 * as in the Stream-Safe Text Format of UAX #15. No language has a run that long.
 */
export function normalize(text: string, form: "NFC" | "NFD" | "NFKC" | "NFKD" = "NFC"): string {
  return text.replace(LONG_RUN_OF_MARKS, "$&\u034f").normalize(form);
}

let segmenter: Intl.Segmenter | undefined;

function segment(letters: string): string[] {
  if (!UNSPACED_SCRIPT.test(letters)) return [letters];
  segmenter ??= new Intl.Segmenter("und", { granularity: "word" });
  const words = segmenter;
  return (letters.match(SEGMENTER_INPUT) ?? []).flatMap((part) =>
    Array.from(words.segment(part), (it) => it.segment),
  );
}

const plain: Analyzer = {
  name: "plain",
  isUnfiltered: true,
  words: (text) => normalize(text.toLowerCase()).match(WORD) ?? [],
  term: (word) => word,
};

/** Without its invisible marks, and with a space for each symbol. */
export function withoutSigns(text: string): string {
  return text.replace(INVISIBLE, "").replace(SYMBOLS, " ");
}

function segmentedWords(text: string, toNormalForm: (text: string) => string): string[] {
  if (ASCII_WORD.test(text)) return [text.toLowerCase()];
  return plain.words(toNormalForm(withoutSigns(text))).flatMap(segment);
}

const toNfkc = (text: string): string => text.replace(ALL_BUT_AM, (part) => normalize(part, "NFKC"));
const foldAccents = (text: string): string =>
  normalize(text, "NFKD").toLowerCase().replace(LATIN_ACCENTS, "");

/** For any language, after Lucene's StandardAnalyzer. */
const standard: Analyzer = {
  name: "standard",
  isUnfiltered: false,
  words: (text) => segmentedWords(text, toNfkc),
  term: (word) => word,
};

const english: Analyzer = {
  name: "english",
  language: "en",
  isUnfiltered: false,
  words: (text) => segmentedWords(text, foldAccents),
  term: (word) => (isLetters(word) ? stem(word) : word),
};

/** Whether a word is all unaccented letters, unlike a model number or a word of another script. */
export function isLetters(word: string): boolean {
  return LETTERS.test(word);
}

/** The two Turkish capitals of i, and the two small letters, all become "i". The stemmer tells them apart again. */
const toOneI = (text: string): string => toNfkc(text).replace(/[İı]/g, "i");

function analyzerOf(name: LanguageName): Analyzer {
  const stemOf = stemmerOf(name === "chinese" || name === "japanese" ? undefined : name);
  return {
    name,
    language: LANGUAGES[name],
    isUnfiltered: false,
    words: (text) => segmentedWords(text, name === "turkish" ? toOneI : toNfkc),
    term: (word) => fold(stemOf(word)),
  };
}

export const ANALYZERS = Object.fromEntries(
  [english, standard, plain, ...LANGUAGE_NAMES.map(analyzerOf)].map((analyzer) => [analyzer.name, analyzer]),
) as Readonly<Record<AnalyzerName, Analyzer>>;
