import { loadWordVectors } from "../../dist/build/inputs.js";
import type { Random } from "../../dist/random.js";
import { textAt } from "../../dist/text/text-batch.js";

const CONSONANTS = "bcdfghklmnprstvz";
const VOWELS = "aeiou";

/** A number from 0 up to, but not including, 1. */
export function uniform(random: Random): number {
  return random.below(2 ** 32) / 2 ** 32;
}

/** A rank below `size` by Zipf's law, which `flatness` evens out over the first ranks. */
export function zipf(random: Random, size: number, flatness = 2.7): number {
  return Math.floor(flatness * (1 + size / flatness) ** uniform(random) - flatness);
}

/** Words, commonest first: real English while the built-in list lasts, then made-up ones. */
export async function wordList(size: number, random: Random): Promise<string[]> {
  const english = (await loadWordVectors({}, "documents"))?.words;
  const words = new Set(
    english ? Array.from(english.ends.subarray(0, size), (_, rank) => textAt(english, rank)) : [],
  );
  const pick = (letters: string): string => letters[random.below(letters.length)];
  while (words.size < size) {
    const syllables = Array.from({ length: 3 + random.below(2) }, () => pick(CONSONANTS) + pick(VOWELS));
    words.add(syllables.join("") + pick(CONSONANTS));
  }
  return [...words];
}
