// What has been worked out about each word, as records in one array, so that a word seen before costs a cache line or two.
import { withRoom } from "../../arrays.js";
import { ABSENT, PairTable } from "../pair-table.js";
import { FIELD_SEPARATOR, textAt } from "../text-batch.js";
import { FIELD_END } from "../tokenizer.js";
import { type Dictionary, ENGLISH, FORM, FUNCTION_WORD, labelOf } from "./dictionary.js";
import { Glosser } from "./glosser.js";
import { FOREIGN, type Identifier, VOTES } from "./identifier.js";
import type { Language } from "./language-files.js";
import { isHiragana } from "./segmenter.js";
import { isLatin, isUnspaced } from "./words.js";

/** The model that a translation is for. */
export interface Target {
  tokensOf(english: string): readonly number[];
  /** Brands are all that is kept of a text in a language that is not read. */
  isBrand(word: string, language: Language): boolean;
}

// The records' fields. A record is known by its offset, and `text` is an index into the strings.
/** `foreignness` is as `foreignnessOf` gives it. `reading` starts a linked list. */
export const WORD = { text: 0, node: 1, foreignness: 2, reading: 3, count: 4, votes: 5 } as const;
/** A word in one language: its label in the trie of phrases, the node of those that it starts, and its meaning. */
export const READING = { language: 0, next: 1, label: 2, phrases: 3, meaning: 4 } as const;
export const MEANING = { text: 0, count: 1, tokens: 2 } as const;
/** The meaning of a field separator. */
export const FIELD_BREAK = 0;

/** A word of one language is read in a text of another only if it is this long, or in another script. */
const MIN_BORROWED = 5;

export class WordCache {
  cells: Int32Array = new Int32Array(1024);
  size = 0;
  private readonly strings: string[] = [];
  private readonly phrases = new PairTable();
  private readonly glosser: Glosser;

  constructor(
    private readonly dictionary: Dictionary,
    private readonly identifier: Identifier,
    private readonly target: Target | undefined,
  ) {
    this.glosser = new Glosser(dictionary);
    this.append([this.strings.push(FIELD_SEPARATOR) - 1, 1, FIELD_END]);
  }

  /** `key` is the word folded, and `node` is that key's. */
  addWord(text: string, key: string, node: number): number {
    const votes = this.identifier.votesOf(text, key, node);
    const foreignness = this.identifier.foreignnessOf(text, node, votes);
    return this.append([this.strings.push(text) - 1, node, foreignness, ABSENT, votes.length, ...votes]);
  }

  /** Of a word or a meaning. */
  textOf(record: number): string {
    return this.strings[this.cells[record]];
  }

  readingOf(word: number, language: number): number {
    const { cells } = this;
    let reading = cells[word + WORD.reading];
    while (reading !== ABSENT && cells[reading + READING.language] !== language)
      reading = cells[reading + READING.next];
    return reading === ABSENT ? this.addReading(word, language) : reading;
  }

  meaningOfPhrase(node: number): number {
    if (this.phrases.get(node, 0) === ABSENT)
      this.phrases.set(node, 0, this.append(this.meaning(this.english([this.dictionary.firstGloss(node)]))));
    return this.phrases.get(node, 0);
  }

  private addReading(word: number, language: number): number {
    const text = this.textOf(word);
    const hasPhrases = language !== ENGLISH && !isUnspaced(text);
    const label = hasPhrases ? labelOf(text) : 0;
    const phrases = hasPhrases ? this.dictionary.firstStep(language, label) : ABSENT;
    const meaning = this.meaning(this.translate(word, language));
    const reading = this.append([language, this.cells[word + WORD.reading], label, phrases, ...meaning]);
    this.cells[word + WORD.reading] = reading;
    return reading;
  }

  /** A word that is not understood stays, as it may be English, a name, or one that the user's documents have taught. */
  private translate(word: number, language: number): string {
    const text = this.textOf(word);
    if (language === ENGLISH) return text;
    const own = this.dictionary.languages[language];
    if (!own.isRead) return this.target?.isBrand(text, own) ? text : "";
    const glosses = isUnspaced(text)
      ? this.unspacedGlosses(word, language)
      : (this.glosser.glosses(text, language) ?? this.borrowedGlosses(word, language));
    return glosses ? this.english(glosses) : text;
  }

  private unspacedGlosses(word: number, language: number): number[] | undefined {
    const { dictionary } = this;
    const node = this.cells[word + WORD.node];
    if (node === ABSENT) return isHiragana(this.textOf(word).charCodeAt(0)) ? [] : undefined;
    if (dictionary.gloss(node, language, FUNCTION_WORD) !== ABSENT) return [];
    // Chinese and Japanese mostly agree on what characters mean.
    const own = dictionary.gloss(node, language, FORM);
    return [own === ABSENT ? dictionary.firstGloss(node) : own];
  }

  /** An ad may mix two foreign languages. */
  private borrowedGlosses(word: number, language: number): (number | string)[] | undefined {
    const { cells, identifier, glosser } = this;
    if (cells[word + WORD.foreignness] < FOREIGN) return undefined;
    identifier.clear();
    identifier.add(cells, word + WORD.votes, word + WORD.votes + cells[word + WORD.count]);
    const [text, other] = [this.textOf(word), identifier.bestForeign()];
    if (other === ABSENT || other === language || !this.dictionary.languages[other].isRead) return undefined;
    const isSure = !isLatin(text) || (text.length >= MIN_BORROWED && identifier.scores[other] >= VOTES.word);
    return isSure ? glosser.glosses(text, other) : undefined;
  }

  private english(glosses: readonly (number | string)[]): string {
    const texts = this.dictionary.data.glosses;
    const textOf = (gloss: number): string => (gloss < texts.ends.length ? textAt(texts, gloss) : "");
    return glosses.map((gloss) => (typeof gloss === "string" ? gloss : textOf(gloss))).join(" ");
  }

  private meaning(english: string): number[] {
    const tokens = this.target?.tokensOf(english) ?? [];
    return [this.strings.push(english) - 1, tokens.length, ...tokens];
  }

  private append(record: readonly number[]): number {
    const offset = this.size;
    this.size += record.length;
    this.cells = withRoom(this.cells, this.size);
    this.cells.set(record, offset);
    return offset;
  }
}
