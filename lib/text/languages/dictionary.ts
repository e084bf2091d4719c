// A multilingual dictionary into English, as a model file holds it: a hash table in CSR form, of eight bytes a sense.
import { getWord, hashWord, mixFirst } from "../fingerprint.js";
import { ABSENT, hashPair } from "../pair-table.js";
import type { TextBatch } from "../text-batch.js";
import type { Language } from "./language-files.js";
import { fold } from "./stemmers.js";

/**
 * A key is a pair of hashes: a word's or a stem's fingerprint, or a `stepKey` in a trie. Its senses lie side by side in
 * its bucket, and the place of the first is its node.
 */
export interface DictionaryData {
  /** English comes first. */
  readonly languages: readonly Language[];
  /** Where each of a power of two of buckets starts. */
  readonly buckets: Uint32Array;
  /** For each sense, the first hash of its key. */
  readonly checks: Int32Array;
  /** As `packSense` makes them. */
  readonly senses: Uint32Array;
  /** The English meanings. The first is empty. */
  readonly glosses: TextBatch;
  /** Pairs of characters: a traditional one, then its simplified form. */
  readonly variants: Uint32Array;
}

export const ENGLISH = 0;
/** In place of a language: the key has steps after it, and the gloss is a Bloom filter of their labels. */
export const BRANCH = 127;
/** Each language has a trie of phrases. Chinese and Japanese share one of characters, where English would have its. */
export const CHARACTERS = ENGLISH;

// The kinds of sense.
export const FUNCTION_WORD = 0;
export const FORM = 1;
export const STEM = 2;
/** It hints at the language, and has no meaning: a word that only phrases have or, in English, a name or a rare word. */
export const HINT = 3;

/** Set in a `FORM` that is also a `STEM` with the same gloss, as a fifth are. */
export const IS_OWN_STEM = 1 << 31;

export const packSense = (language: number, kind: number, gloss: number): number =>
  (gloss << 9) | (kind << 7) | language;
export const languageOf = (sense: number): number => sense & 127;
export const kindOf = (sense: number): number => (sense >> 7) & 3;
export const glossOf = (sense: number): number => (sense & ~IS_OWN_STEM) >>> 9;
export const isStem = (sense: number): boolean => kindOf(sense) === STEM || (sense & IS_OWN_STEM) !== 0;

export function bucketOf(first: number, second: number, { length }: Uint32Array): number {
  return hashPair(first, second) >>> (Math.clz32(length - 1) + 1);
}

const INFLECTION = /(?<=^.{3,})[aeiouysаеиоуыэюяйь]+$/;
const LABEL_LENGTH = 7;

/** A word's label in a trie of phrases. Truncation does for a stemmer here, as two words must match, and is far quicker. */
export function labelOf(word: string): number {
  return hashWord(fold(word).slice(0, LABEL_LENGTH).replace(INFLECTION, ""), mixFirst);
}

/** The first hash of a step from a root, which is a language, or from a key's first hash. That is the second hash. */
export function stepKey(from: number, label: number): number {
  const hash = hashPair(from, label);
  return hash ^ (hash >>> 15);
}

export const bitOf = (label: number): number => 1 << ((Math.imul(label, 0x9e3779b1) >>> 8) % 22);

// A node's summary is its Bloom filter, above a bit for whether an entry ends there.
export const isEntry = (summary: number): boolean => (summary & 1) !== 0;
export const mayLead = (summary: number, label: number): boolean => ((summary >> 1) & bitOf(label)) !== 0;

/** Each UTF-16 unit's label: itself, unless it is a variant. */
export function characterLabels(variants: Uint32Array): Uint16Array {
  const labels = new Uint16Array(2 ** 16).map((_, unit) => unit);
  for (let at = 0; at < variants.length; at += 2) labels[variants[at]] = variants[at + 1];
  return labels;
}

export class Dictionary {
  readonly languages: readonly Language[];

  constructor(readonly data: DictionaryData) {
    this.languages = data.languages;
  }

  /** A key's node, or `ABSENT`. */
  get(first: number, second: number): number {
    const { buckets, checks } = this.data;
    const bucket = bucketOf(first, second, buckets);
    for (let at = buckets[bucket]; at < buckets[bucket + 1]; at++) if (checks[at] === first) return at;
    return ABSENT;
  }

  nodeOf(word: string, start = 0, end: number = word.length): number {
    return getWord(this, word, start, end);
  }

  firstStep(language: number, label: number): number {
    return this.get(stepKey(language, label), language);
  }

  nextStep(node: number, label: number): number {
    const from = this.data.checks[node];
    return mayLead(this.summary(node), label) ? this.get(stepKey(from, label), from) : ABSENT;
  }

  /** A branch is the last of its node's senses. */
  summary(node: number): number {
    if (node === ABSENT) return 0;
    const { senses } = this.data;
    const last = senses[this.endOf(node) - 1];
    return (languageOf(last) === BRANCH ? glossOf(last) << 1 : 0) | +(languageOf(senses[node]) !== BRANCH);
  }

  /** Where a node's senses end. `ABSENT` has none. */
  endOf(node: number): number {
    if (node === ABSENT) return ABSENT;
    const { checks } = this.data;
    let end = node + 1;
    while (end < checks.length && checks[end] === checks[node]) end++;
    return end;
  }

  /** The gloss of a node's sense of a kind in a language, or `ABSENT`. */
  gloss(node: number, language: number, kind: number): number {
    const { senses } = this.data;
    for (let at = node, end = this.endOf(node); at < end; at++) {
      const sense = senses[at];
      if (languageOf(sense) === language && (kind === STEM ? isStem(sense) : kindOf(sense) === kind))
        return glossOf(sense);
    }
    return ABSENT;
  }

  /** Of a node where an entry ends. */
  firstGloss(node: number): number {
    return glossOf(this.data.senses[node]);
  }

  /** An English sense comes first. */
  isEnglish(node: number): boolean {
    return node !== ABSENT && languageOf(this.data.senses[node]) === ENGLISH;
  }

  isOnlyForeign(node: number): boolean {
    return node !== ABSENT && !this.isEnglish(node);
  }

  /** Not a name or a rare word, which any language may have. */
  isPlainEnglish(node: number): boolean {
    return this.isEnglish(node) && kindOf(this.data.senses[node]) !== HINT;
  }
}
