// Dictionary-based translation into English: a word or phrase at a time, in the language that the text's words vote for.
import { ABSENT, PairTable } from "../pair-table.js";
import { FIELD_SEPARATOR, type TextBatch, textAt, URL_FIELD } from "../text-batch.js";
import { FIELD_END, Tokenizer } from "../tokenizer.js";
import { type Dictionary, ENGLISH, FORM, FUNCTION_WORD, glossOf, labelOf } from "./dictionary.js";
import { Glosser } from "./glosser.js";
import { Identifier, VOTES, type Votes } from "./identifier.js";
import { Segmenter } from "./segmenter.js";
import { fold } from "./stemmers.js";
import { isUnspaced, wordsOf } from "./words.js";

/** What a word or a phrase says in English. */
export interface Meaning {
  readonly english: string;
  /** False for a word that is left as it is. */
  readonly isTranslated: boolean;
  /** For whoever tokenizes `english` to keep the result in. */
  tokens?: readonly number[];
}

/** A word in one language. */
interface Reading extends Meaning {
  readonly language: number;
  /** Its label in the trie of phrases, and the node of those that it starts. */
  readonly label: number;
  readonly phrases: number;
  /** The same word in another language. */
  readonly next: Reading | undefined;
}

interface Word {
  readonly text: string;
  readonly key: string;
  readonly node: number;
  readonly votes: Votes;
  /** Whether some language has it and English does not. */
  readonly isForeign: boolean;
  reading: Reading | undefined;
}

/** In place of a language: find it from the text. */
export const DETECT = -1;
export const FIELD_BREAK: Meaning = { english: FIELD_SEPARATOR, isTranslated: false, tokens: [FIELD_END] };
/** An English text's foreign words are translated if they are at least one in this many. */
export const WORDS_PER_FOREIGN = 5;
const MAX_WORDS = 2 ** 18;
/** A word of one language is read in a text of another only if it is this long, or in another script. */
const MIN_BORROWED = 5;

export class Translator {
  /** Of the latest text: its language, and the meanings of its words and phrases. */
  language = ENGLISH;
  count = 0;
  readonly meanings: Meaning[] = [];
  /** Where each of those meanings' words end among the text's. */
  private readonly ends: number[] = [];
  private readonly identifier: Identifier;
  private readonly glosser: Glosser;
  private segmenter?: Segmenter;
  private tokenizer?: Tokenizer;
  private words: Word[] = [];
  private readonly wordsByText = new Map<string, number>();
  private readonly phrases = new Map<number, Meaning>();

  constructor(readonly dictionary: Dictionary) {
    this.identifier = new Identifier(dictionary);
    this.glosser = new Glosser(dictionary);
  }

  /** Whether a word of `wordsOf` gives cause to call `translate`. */
  isForeign(word: string): boolean {
    const key = fold(word);
    const node = this.dictionary.nodeOf(key);
    if (key === word && this.dictionary.isPlainEnglish(node)) return false;
    return this.identifier.votesOf(word, key, node).some((value, at) => at % 2 === 0 && value !== ENGLISH);
  }

  /** Sets `language`. Returns false, and leaves `meanings` stale, if the text is plain English. */
  translate(texts: TextBatch, index: number, given: number = DETECT): boolean {
    if (!this.tokenizer || this.words.length > MAX_WORDS) {
      this.tokenizer = new Tokenizer({ words: wordsOf }, new PairTable(), (word) => this.resolve(word));
      this.words = [];
      this.wordsByText.clear();
    }
    const count = this.tokenizer.scan(texts, index);
    const { tokens } = this.tokenizer;
    const source = given === DETECT ? this.identify(tokens, count) : given;
    if (given !== DETECT) this.language = given;
    if (source === ENGLISH) return false;
    this.read(tokens, count, source);
    return true;
  }

  /** The latest translation, with its fields. */
  text(): string {
    return this.meanings
      .slice(0, this.count)
      .flatMap(({ english }) => english || [])
      .join(" ");
  }

  /** The words that a meaning of the latest translation stands for. */
  sourceOf(meaning: number): string {
    const tokens = (this.tokenizer as Tokenizer).tokens.subarray(
      this.ends[meaning - 1] ?? 0,
      this.ends[meaning],
    );
    return Array.from(tokens, (token) => this.words[token]?.text).join(" ");
  }

  /** Sets `language`, and returns the one to translate from, which for a mostly English text may be another. */
  private identify(tokens: Int32Array, count: number): number {
    const { identifier, words } = this;
    identifier.clear();
    let foreign = 0;
    let size = 0;
    for (let at = 0, field = 0; at < count && field < URL_FIELD; at++) {
      if (tokens[at] === FIELD_END) field++;
      else {
        const word = words[tokens[at]];
        identifier.add(word.votes);
        foreign += +word.isForeign;
        size++;
      }
    }
    const best = foreign > 0 ? identifier.bestForeign() : ABSENT;
    const { scores } = identifier;
    this.language = best !== ABSENT && identifier.wins(best) ? best : ENGLISH;
    if (this.language !== ENGLISH) return best;
    const isMixed = best !== ABSENT && WORDS_PER_FOREIGN * foreign >= size && scores[best] >= VOTES.word;
    return isMixed && this.dictionary.languages[best].isRead ? best : ENGLISH;
  }

  /** Takes the longest phrase at each place, or else the word. */
  private read(tokens: Int32Array, count: number, source: number): void {
    const { dictionary, words, meanings, ends } = this;
    const keepsEnglish = this.language === ENGLISH;
    let size = 0;
    for (let at = 0, field = 0; at < count; ) {
      let meaning = FIELD_BREAK;
      if (tokens[at++] === FIELD_END) field++;
      else {
        const word = words[tokens[at - 1]];
        const isKept = !word.isForeign && (keepsEnglish || field >= URL_FIELD);
        const reading = this.readingOf(word, isKept ? ENGLISH : source);
        meaning = reading;
        for (let node = reading.phrases, end = at; node !== ABSENT && end < count && tokens[end] >= 0; ) {
          node = dictionary.edges.get(node, this.readingOf(words[tokens[end++]], source).label);
          if (node === ABSENT || dictionary.firstSense(node) === ABSENT) continue;
          meaning = this.phraseOf(node);
          at = end;
        }
      }
      meanings[size] = meaning;
      ends[size++] = at;
    }
    this.count = size;
  }

  private readingOf(word: Word, language: number): Reading {
    let { reading } = word;
    while (reading && reading.language !== language) reading = reading.next;
    return reading ?? this.addReading(word, language);
  }

  private addReading(word: Word, language: number): Reading {
    const { dictionary, glosser } = this;
    const hasPhrases = language !== ENGLISH && !isUnspaced(word.text);
    const stem = hasPhrases ? glosser.stem(word.text, language) : word.key;
    const glosses = this.glossesOf(word, stem, language);
    const label = labelOf(stem);
    word.reading = {
      english: glosses?.map((gloss) => this.textOf(gloss)).join(" ") ?? word.text,
      isTranslated: glosses !== undefined,
      tokens: undefined,
      language,
      label,
      phrases: hasPhrases ? dictionary.edges.get(language, label) : ABSENT,
      next: word.reading,
    };
    return word.reading;
  }

  private glossesOf(word: Word, stem: string, language: number): readonly (number | string)[] | undefined {
    const { dictionary, glosser, identifier } = this;
    const { text, key, node } = word;
    if (language === ENGLISH) return undefined;
    if (isUnspaced(text)) {
      if (node === ABSENT) return text.length > 1 && text > "ァ" ? undefined : [];
      if (dictionary.gloss(node, language, FUNCTION_WORD) !== ABSENT) return [];
      // Chinese and Japanese mostly agree on what characters mean.
      const own = dictionary.gloss(node, language, FORM);
      return [own === ABSENT ? glossOf(dictionary.firstSense(node)) : own];
    }
    const own = glosser.glosses(text, stem, language);
    if (own || !word.isForeign) return own;
    // An ad may mix two foreign languages.
    identifier.clear();
    identifier.add(word.votes);
    const other = identifier.bestForeign();
    const isSure = key > "\u0370" || (key.length >= MIN_BORROWED && identifier.scores[other] >= VOTES.word);
    return isSure && other !== language ? glosser.glosses(text, glosser.stem(text, other), other) : undefined;
  }

  private textOf(gloss: number | string): string {
    return typeof gloss === "string" ? gloss : textAt(this.dictionary.data.glosses, gloss);
  }

  private phraseOf(node: number): Meaning {
    let meaning = this.phrases.get(node);
    if (!meaning) {
      meaning = { english: this.textOf(glossOf(this.dictionary.firstSense(node))), isTranslated: true };
      this.phrases.set(node, meaning);
    }
    return meaning;
  }

  private resolve(text: string): number[] {
    if (!isUnspaced(text)) return [this.wordsByText.get(text) ?? this.addWord(text, fold(text))];
    this.segmenter ??= new Segmenter(this.dictionary);
    const numbers: number[] = [];
    for (let start = 0, end = 0; start < text.length; start = end) {
      end = this.segmenter.next(text, start);
      const { node } = this.segmenter;
      const word = text.slice(start, end);
      // A stretch may be a word in one place and not in another.
      const id = node === ABSENT ? ` ${word}` : word;
      numbers.push(this.wordsByText.get(id) ?? this.addWord(word, word, node, id));
    }
    return numbers;
  }

  private addWord(text: string, key: string, node = this.dictionary.nodeOf(key), id = text): number {
    const votes = this.identifier.votesOf(text, key, node);
    const isForeign = votes.length > 0 && !(key === text && this.dictionary.isEnglish(node));
    this.wordsByText.set(id, this.words.length);
    return this.words.push({ text, key, node, votes, isForeign, reading: undefined }) - 1;
  }
}
