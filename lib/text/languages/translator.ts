// Dictionary-based translation into English: a word or phrase at a time, in the language that the text's words vote for.
import { withRoom } from "../../arrays.js";
import { ABSENT } from "../pair-table.js";
import { type TextBatch, URL_FIELD } from "../text-batch.js";
import { FIELD_END } from "../tokenizer.js";
import { type Dictionary, ENGLISH, isEntry } from "./dictionary.js";
import { FOREIGN, Identifier, NOT_LATIN, UNLISTED, VOTES } from "./identifier.js";
import { FIELD_BREAK, MEANING, READING, type Target, WORD, WordCache } from "./word-cache.js";
import { WordScanner } from "./word-scanner.js";

/** In place of a language: find it from the text. */
export const DETECT = -1;
/** A text is translated only if one word in this many is foreign, and somewhat more in a short one. */
const WORDS_PER_FOREIGN = 8;
export const mayBeForeign = (foreign: number, words: number): boolean =>
  WORDS_PER_FOREIGN * foreign >= words + 4;
/** A text that English wins needs more. */
const WORDS_PER_MIXED_IN = 5;
/** Past this many integers the cache starts anew. */
const MAX_CACHED = 2 ** 22;

interface Reader {
  readonly cache: WordCache;
  readonly scanner: WordScanner;
}

export class Translator {
  /** Of the latest text. */
  language = ENGLISH;
  hasFields = false;
  readonly identifier: Identifier;
  /** The meanings of its words and phrases, and where the words of each end among the scanner's. */
  private count = 0;
  private meanings: Int32Array = new Int32Array(0);
  private ends: Int32Array = new Int32Array(0);
  /** Made for the first text that needs them, as most callers see only English. */
  private reader?: Reader;

  /** Without a `target`, a translation has text and no tokens. */
  constructor(
    readonly dictionary: Dictionary,
    private readonly target?: Target,
  ) {
    this.identifier = new Identifier(dictionary);
  }

  /** Sets `language`. Returns false if the text is plain English, and then makes no translation. */
  translate(texts: TextBatch, index: number, given: number = DETECT): boolean {
    if (!this.reader || this.reader.cache.size > MAX_CACHED) {
      const cache = new WordCache(this.dictionary, this.identifier, this.target);
      this.reader = {
        cache,
        scanner: new WordScanner(this.dictionary, cache.addWord.bind(cache)),
      };
    }
    const { cache, scanner } = this.reader;
    const count = scanner.scan(texts, index);
    this.count = 0;
    this.language = given;
    const source = given === DETECT ? this.identify(cache.cells, scanner.tokens, count) : given;
    if (source !== ENGLISH) this.read(cache, scanner.tokens, count, source);
    return source !== ENGLISH;
  }

  /** Writes the latest translation's tokens, and returns how many they are. */
  writeTokens(out: { tokens: Int32Array }): number {
    const { meanings, count } = this;
    const { cells } = this.latest.cache;
    let size = 0;
    for (let at = 0; at < count; at++) {
      const first = meanings[at] + MEANING.tokens;
      const length = cells[meanings[at] + MEANING.count];
      if (out.tokens.length <= size + length) out.tokens = withRoom(out.tokens, size + length + 1);
      const { tokens } = out;
      for (let i = 0; i < length; i++) tokens[size++] = cells[first + i];
    }
    return size;
  }

  /** The latest translation, with its fields. */
  text(): string {
    const { cache } = this.latest;
    const texts = Array.from(this.meanings.subarray(0, this.count), (meaning) => cache.textOf(meaning));
    return texts.filter(Boolean).join(" ");
  }

  /** For each token of the latest translation, the text's own word or phrase. */
  sources(): string[] {
    const { cache, scanner } = this.latest;
    const sources: string[] = [];
    for (let at = 0, start = 0; at < this.count; start = this.ends[at++]) {
      let source = "";
      for (let word = start; word < this.ends[at] && scanner.tokens[word] >= 0; word++)
        source += (word > start ? " " : "") + cache.textOf(scanner.tokens[word]);
      for (let left = cache.cells[this.meanings[at] + MEANING.count]; left > 0; left--) sources.push(source);
    }
    return sources;
  }

  private get latest(): Reader {
    return this.reader as Reader;
  }

  /** Sets `language`, and returns the one to translate from, which for a mostly English text may be another. */
  private identify(cells: Int32Array, words: Int32Array, count: number): number {
    const { identifier } = this;
    identifier.clear();
    let foreign = 0;
    let unlisted = 0;
    for (let at = 0, field = 0; at < count && field < URL_FIELD; at++) {
      const word = words[at];
      if (word === FIELD_END) field++;
      else {
        identifier.add(cells, word + WORD.votes, word + WORD.votes + cells[word + WORD.count]);
        const foreignness = cells[word + WORD.foreignness];
        foreign += foreignness === NOT_LATIN ? count + 1 : +(foreignness === FOREIGN);
        unlisted += +(foreignness === UNLISTED);
      }
    }
    identifier.addUnlisted(unlisted);
    const best = mayBeForeign(foreign, count) ? identifier.bestForeign() : ABSENT;
    this.language = best !== ABSENT && identifier.wins(best) ? best : ENGLISH;
    if (this.language !== ENGLISH || best === ABSENT) return this.language;
    const isMixed = WORDS_PER_MIXED_IN * foreign >= count && identifier.scores[best] >= VOTES.word;
    return isMixed && this.dictionary.languages[best].isRead ? best : ENGLISH;
  }

  /** Takes the longest phrase at each place, or else the word. */
  private read(cache: WordCache, words: Int32Array, count: number, source: number): void {
    this.meanings = withRoom(this.meanings, count);
    this.ends = withRoom(this.ends, count);
    const { dictionary, meanings, ends } = this;
    let size = 0;
    // English words stay as they are in an English text, and in any URL.
    let keepsEnglish = this.language === ENGLISH;
    let field = 0;
    for (let at = 0; at < count; ) {
      const word = words[at++];
      let meaning = FIELD_BREAK;
      if (word === FIELD_END) keepsEnglish = ++field >= URL_FIELD || keepsEnglish;
      else {
        const isKept = keepsEnglish && cache.cells[word + WORD.foreignness] < FOREIGN;
        const reading = cache.readingOf(word, isKept ? ENGLISH : source);
        meaning = reading + READING.meaning;
        let node = cache.cells[reading + READING.phrases];
        for (let end = at; node !== ABSENT && end < count && words[end] !== FIELD_END; ) {
          const next = cache.readingOf(words[end++], source);
          node = dictionary.nextStep(node, cache.cells[next + READING.label]);
          if (!isEntry(dictionary.summary(node))) continue;
          meaning = cache.meaningOfPhrase(node);
          at = end;
        }
      }
      meanings[size] = meaning;
      ends[size++] = at;
    }
    this.count = size;
    this.hasFields = field > 0;
  }
}
