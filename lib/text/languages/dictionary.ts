// A multilingual dictionary into English, as a model file holds it.
import { getWord, hashWord, mixFirst } from "../fingerprint.js";
import { ABSENT, PairTable } from "../pair-table.js";
import type { TextBatch } from "../text-batch.js";
import type { Language } from "./language-files.js";
import { fold } from "./stemmers.js";

/** A node is a key, or a place in a trie, and has a list of senses. Node i is the root of language i's phrases. */
export interface DictionaryData {
  /** English comes first. */
  readonly languages: readonly Language[];
  /** `PairTable` slots, from the fingerprint of a word or stem, with its accents or without, to its node. */
  readonly keys: Int32Array;
  /** `PairTable` slots, from a node and a label to the next node. A label is a stem's hash, or a Han or kana character. */
  readonly edges: Int32Array;
  /** Where each node's senses start. */
  readonly offsets: Uint32Array;
  /** As `packSense` makes them. */
  readonly senses: Uint32Array;
  /** The English meanings. The first is empty. */
  readonly glosses: TextBatch;
  /** Pairs of characters: a traditional one, then its simplified form. */
  readonly variants: Uint32Array;
}

export const ENGLISH = 0;
export const MAX_LANGUAGES = 128;
/** Chinese and Japanese share one trie of characters, at the root that English does not need. */
export const CHARACTER_ROOT = ENGLISH;

// The kinds of sense.
export const FUNCTION_WORD = 0;
export const FORM = 1;
export const STEM = 2;
/** It hints at the language, and has no meaning: a word that only phrases have or, in English, a name or a rare word. */
export const HINT = 3;

export const packSense = (language: number, kind: number, gloss: number): number =>
  (gloss << 9) | (kind << 7) | language;
export const languageOf = (sense: number): number => sense & 127;
export const kindOf = (sense: number): number => (sense >> 7) & 3;
export const glossOf = (sense: number): number => sense >>> 9;
export const labelOf = (stem: string): number => hashWord(fold(stem), mixFirst);

/** Each UTF-16 unit's label: itself, unless it is a variant. */
export function characterLabels(variants: Uint32Array): Uint16Array {
  const labels = new Uint16Array(2 ** 16).map((_, unit) => unit);
  for (let at = 0; at < variants.length; at += 2) labels[variants[at]] = variants[at + 1];
  return labels;
}

export class Dictionary {
  readonly languages: readonly Language[];
  readonly keys: PairTable;
  readonly edges: PairTable;

  constructor(readonly data: DictionaryData) {
    this.languages = data.languages;
    this.keys = new PairTable(data.keys);
    this.edges = new PairTable(data.edges);
  }

  nodeOf(key: string, start = 0, end: number = key.length): number {
    return getWord(this.keys, key, start, end);
  }

  /** The gloss of a node's first such sense, or `ABSENT`. */
  gloss(node: number, language: number, kind: number): number {
    const { offsets, senses } = this.data;
    if (node === ABSENT) return ABSENT;
    const wanted = packSense(language, kind, 0);
    for (let at = offsets[node]; at < offsets[node + 1]; at++)
      if ((senses[at] & 511) === wanted) return glossOf(senses[at]);
    return ABSENT;
  }

  /** `ABSENT` if it has none. */
  firstSense(node: number): number {
    const { offsets, senses } = this.data;
    return offsets[node] < offsets[node + 1] ? senses[offsets[node]] : ABSENT;
  }

  /** Not a name or a rare word, which any language may have. */
  isPlainEnglish(node: number): boolean {
    return this.isEnglish(node) && kindOf(this.firstSense(node)) !== HINT;
  }

  /** English senses come first. */
  isEnglish(node: number): boolean {
    return node !== ABSENT && languageOf(this.firstSense(node)) === ENGLISH;
  }
}
