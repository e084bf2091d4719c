// Finds a word's English meaning in one language: as it is written, by its stem, or as a compound.
import { ABSENT } from "../pair-table.js";
import { type Dictionary, ENGLISH, FORM, FUNCTION_WORD, STEM } from "./dictionary.js";
import { fold, MAX_WORD_LENGTH, type Stemmer, stemmerOf } from "./stemmers.js";

export const LOOKUP = {
  /** A listed word of this many letters may take an ending of `maxEnding`, before the stemmer is asked. */
  minBase: 4,
  maxEnding: 2,
  /** Where the stemmer fails too, the longest stem that the word starts with, if it is this long and this much of it. */
  minPrefix: 4,
  prefixShare: 0.55,
  /** A stem must be this long, and longer for an English word to be read as an inflected foreign one. */
  minStem: 3,
  minStemOfEnglish: 6,
};

/** What may stand between the parts of a compound, or end it. */
const LINKS = ["s", "e", "n", "es", "en", "er"];
const MIN_COMPOUND = 7;
const MIN_PART = 3;
/** The cost of a part is 1, and these for what the parts leave out. */
const LINK_COST = 0.25;
const UNKNOWN_LETTER_COST = 0.45;

export class Glosser {
  private readonly stemmers: Stemmer[];

  constructor(private readonly dictionary: Dictionary) {
    this.stemmers = dictionary.languages.map(({ stemmer }) => stemmerOf(stemmer));
  }

  /** Numbers of glosses, or strings for English parts of a compound. Gives nothing for a word to leave as it is. */
  glosses(word: string, language: number): (number | string)[] | undefined {
    const { dictionary } = this;
    if (word.length > MAX_WORD_LENGTH) return undefined;
    const node = dictionary.nodeOf(word);
    let gloss = this.listed(node, language);
    if (gloss !== ABSENT) return [gloss];
    const [key, stem, isEnglish] = [fold(word), this.stemmers[language](word), dictionary.isEnglish(node)];
    gloss = this.inflected(word, stem, language, isEnglish);
    if (gloss === ABSENT && key !== word) {
      gloss = this.listed(dictionary.nodeOf(key), language);
      if (gloss === ABSENT) gloss = this.inflected(key, fold(stem), language, false);
    }
    if (gloss !== ABSENT) return [gloss];
    if (isEnglish) return undefined;
    if (dictionary.languages[language].hasCompounds && key.length >= MIN_COMPOUND)
      return this.decompound(key, language);
    gloss = this.byPrefix(key, language, STEM, Math.max(LOOKUP.minPrefix, LOOKUP.prefixShare * key.length));
    return gloss === ABSENT ? undefined : [gloss];
  }

  private listed(node: number, language: number): number {
    const gloss = this.dictionary.gloss(node, language, FUNCTION_WORD);
    return gloss === ABSENT ? this.dictionary.gloss(node, language, FORM) : gloss;
  }

  /** A listed word with a short ending, or else any word of its stem. */
  private inflected(word: string, stem: string, language: number, isEnglish: boolean): number {
    const { dictionary } = this;
    const shortest = Math.max(LOOKUP.minBase, word.length - LOOKUP.maxEnding, stem.length);
    const gloss = isEnglish ? ABSENT : this.byPrefix(word, language, FORM, shortest);
    const isLong = stem.length >= (isEnglish ? LOOKUP.minStemOfEnglish : LOOKUP.minStem);
    return gloss === ABSENT && isLong ? dictionary.gloss(dictionary.nodeOf(stem), language, STEM) : gloss;
  }

  private byPrefix(key: string, language: number, kind: number, shortest: number): number {
    const { dictionary } = this;
    let gloss = ABSENT;
    for (let end = key.length; gloss === ABSENT && end >= shortest; end--) {
      const node = dictionary.nodeOf(key, 0, end);
      gloss = dictionary.gloss(node, language, FORM);
      if (gloss === ABSENT) gloss = dictionary.gloss(node, language, kind);
    }
    return gloss;
  }

  /** The cheapest way to spell a word with parts, links and unknown letters, by dynamic programming. */
  private decompound(key: string, language: number): (number | string)[] | undefined {
    interface Split {
      readonly cost: number;
      readonly parts: (number | string)[];
      readonly covered: number;
    }
    const best: Split[] = [{ cost: 0, parts: [], covered: 0 }];
    const offer = (end: number, split: Split): void => {
      if (end <= key.length && !(best[end]?.cost <= split.cost)) best[end] = split;
    };
    for (let start = 0; start < key.length; start++) {
      const { cost, parts, covered } = best[start];
      offer(start + 1, { cost: cost + UNKNOWN_LETTER_COST, parts, covered });
      for (let end = start + MIN_PART; end <= key.length; end++) {
        const part = this.partOf(key, start, end, language);
        if (part === ABSENT) continue;
        const split = { cost: cost + 1, parts: [...parts, part], covered: covered + end - start };
        offer(end, split);
        for (const link of LINKS)
          if (key.startsWith(link, end)) offer(end + link.length, { ...split, cost: split.cost + LINK_COST });
      }
    }
    const { parts, covered } = best[key.length];
    return covered >= LOOKUP.prefixShare * key.length && covered >= 4.3 * (parts.length - 0.5)
      ? parts
      : undefined;
  }

  private partOf(key: string, start: number, end: number, language: number): number | string {
    const { dictionary } = this;
    const node = dictionary.nodeOf(key, start, end);
    if (dictionary.gloss(node, language, FUNCTION_WORD) !== ABSENT) return start === 0 ? 0 : ABSENT;
    const gloss = dictionary.gloss(node, language, FORM);
    if (gloss !== ABSENT || end - start === MIN_PART) return gloss;
    const ofStem = dictionary.gloss(node, language, STEM);
    const isEnglish = end - start > MIN_PART + 1 && dictionary.gloss(node, ENGLISH, FORM) !== ABSENT;
    return ofStem === ABSENT && isEnglish ? key.slice(start, end) : ofStem;
  }
}
