// Snowball's stemmers, each loaded when it is first needed, and the folding that makes a word a key.
import { requireDependency } from "../../package-root.js";

export type Stemmer = (word: string) => string;

/** The library has no Polish, so this takes the longest inflectional ending off a stem of three letters or more. */
const POLISH_ENDING =
  /(?<=^.{3,})(?:iami|iach|iego|iemu|ami|ach|ego|emu|owi|ych|ich|ymi|imi|iej|iem|[oó]w|om|em|ej|ym|im|i?[aąeęouy]|i)$/;
/** Turkish vowel harmony: after a back vowel, an i is dotless. */
const DOTLESS = /(?<=[aıou][^aeıioöuü]{0,3})i/;
const LATIN_MARKS = /(?<=[a-z])\p{M}+/gu;
const UNMARKED: Readonly<Record<string, string>> = { ß: "ss", ł: "l", ı: "i", œ: "oe", ё: "е" };
const HAS_NO_MARK = new RegExp(`[${Object.keys(UNMARKED).join("")}]`, "g");
const ASCII = /^[ -~]*$/;
/** No word is longer, and a stemmer may take quadratic time. */
export const MAX_WORD_LENGTH = 48;

export const isAscii = (word: string): boolean => ASCII.test(word);

/** A lower-case word without its accents, which people often leave out. */
export function fold(word: string): string {
  if (isAscii(word)) return word;
  const plain = word.replace(HAS_NO_MARK, (letter) => UNMARKED[letter]);
  return word.length > MAX_WORD_LENGTH ? plain : plain.normalize("NFD").replace(LATIN_MARKS, "").normalize();
}

/** "I" is the capital of "ı", and "İ" of "i". Texts are lower-cased by English rules, so the dots are worked out again. */
function restoreDotless(word: string): string {
  let restored = word.replaceAll("ı", "i");
  while (DOTLESS.test(restored)) restored = restored.replace(DOTLESS, "ı");
  return restored;
}

function load(name: string): Stemmer {
  if (name === "polish") return (word) => word.replace(POLISH_ENDING, "");
  const { stemmer } = requireDependency<{ stemmer: Stemmer }>(`@orama/stemmers/${name}`);
  return name === "turkish" ? (word) => stemmer(restoreDotless(word)) : stemmer;
}

export const STEMMER_NAMES = [
  ...["arabic", "armenian", "bulgarian", "danish", "dutch", "finnish", "french", "german", "greek"],
  ...["hungarian", "indonesian", "irish", "italian", "lithuanian", "nepali", "norwegian", "polish"],
  ...["portuguese", "romanian", "russian", "serbian", "spanish", "swedish", "tamil", "turkish", "ukrainian"],
];

/** From a lower-case word to its stem. Without a name, a word is its own. */
export function stemmerOf(name: string | undefined): Stemmer {
  let stem: Stemmer | undefined;
  return (word) => {
    if (name === undefined || word.length > MAX_WORD_LENGTH) return word;
    stem ??= load(name);
    return stem(word);
  };
}
