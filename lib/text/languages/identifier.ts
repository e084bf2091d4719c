// Language identification: each word votes for the languages that have it, or have its letters.
import { ABSENT } from "../pair-table.js";
import {
  type Dictionary,
  ENGLISH,
  FORM,
  FUNCTION_WORD,
  isStem,
  kindOf,
  languageOf,
  STEM,
} from "./dictionary.js";
import { isAscii, MAX_WORD_LENGTH } from "./stemmers.js";
import { isLatin, isUnspaced } from "./words.js";

/** Refitted by bench/fit/languages.ts. */
export const VOTES = {
  functionWord: 1.2,
  word: 1,
  /** A word that starts with one of the language's stems. */
  stem: 0.25,
  /** A word with letters past ASCII, all of them the language's. */
  letters: 1.1,
  /** Less if it is English without its accents, as São Paulo and café are. */
  lettersOfEnglish: 0.3,
  /** More for a word in another script than Latin. */
  script: 1,
  /** An English content word, in English or in any other language. Ads everywhere borrow them. */
  english: 0.45,
  /** What English gets for a name or a rare word. */
  name: 0.4,
  /** English starts with this. */
  prior: 0.9,
  /** Multiplies the foreign votes of one or two letters, which in English are often initials. */
  short: 0.6,
  /** What more a language must lead by if it is not read, as its ads are then refused. */
  unreadMargin: 0.8,
  /** For such a language, each word that no list has. */
  unlisted: 0.5,
  /** Multiplies the votes of a language that has only a short list of words. */
  unread: 1.15,
};

const MIN_STEM = 4;
const MAX_ENDING = 4;
const HAS_DIGIT = /\d/;

/** A vote is one integer: its weight, in these units, above its language. */
const UNIT = 2 ** -10;
const packVote = (language: number, weight: number): number => (Math.round(weight / UNIT) << 7) | language;

// How foreign a word is.
export const UNLISTED = -1;
export const FOREIGN = 1;
export const NOT_LATIN = 2;

export class Identifier {
  /** Of the words added since `clear`. */
  readonly scores: Float64Array;
  /** The votes of the latest word, by language. Few languages have any. */
  private readonly own = new Map<number, number>();
  private readonly writers = new Map<string, readonly number[]>();

  constructor(private readonly dictionary: Dictionary) {
    this.scores = new Float64Array(dictionary.languages.length);
  }

  /** `key` is the word folded, and `node` is that key's. */
  votesOf(word: string, key: string, node: number): number[] {
    const { dictionary, own } = this;
    if (HAS_DIGIT.test(word) || (key.length > MAX_WORD_LENGTH && key < "\x80")) return [];
    const isEnglish = dictionary.isEnglish(node);
    own.clear();
    this.addSenses(node, isEnglish ? VOTES.english : VOTES.word, isEnglish ? 0 : VOTES.stem);
    if (isEnglish && !dictionary.isPlainEnglish(node)) own.set(ENGLISH, VOTES.name);
    if (!isEnglish && !isUnspaced(key))
      for (let end = key.length - 1; end >= Math.max(MIN_STEM, key.length - MAX_ENDING); end--)
        this.addSenses(dictionary.nodeOf(key, 0, end), 0, VOTES.stem);
    if (!isEnglish && key.endsWith("s") && dictionary.isEnglish(dictionary.nodeOf(key, 0, key.length - 1)))
      own.set(ENGLISH, VOTES.stem);
    if (!isEnglish && key.length >= 2 * MIN_STEM && key < "\x80" && own.size === 0) this.addCompounds(key);
    const writers = this.writersOf(word);
    if (writers) this.addLetters(writers, isEnglish ? VOTES.lettersOfEnglish : VOTES.letters);
    const script = isLatin(word) ? 0 : VOTES.script;
    const factor = word.length <= 2 && !writers ? VOTES.short : 1;
    return Array.from(own, ([language, vote]) =>
      packVote(language, (vote + script) * (language === ENGLISH ? 1 : factor)),
    );
  }

  /** 0 for an English word or name, a number, and a word that only starts as a foreign one does. */
  foreignnessOf(word: string, node: number, votes: readonly number[]): number {
    if (votes.length === 0 && word.length >= MIN_STEM && !HAS_DIGIT.test(word)) return UNLISTED;
    // A word in ASCII must be listed, so that the English tokenizer can tell by one look-up.
    const mayBeForeign = !isAscii(word) || this.dictionary.isOnlyForeign(node);
    if (!mayBeForeign || votes.every((vote) => languageOf(vote) === ENGLISH)) return 0;
    return isLatin(word) || word < "\u0400" ? FOREIGN : NOT_LATIN;
  }

  clear(): void {
    this.scores.fill(0);
  }

  add(votes: ArrayLike<number>, from = 0, to: number = votes.length): void {
    const { scores } = this;
    for (let at = from; at < to; at++) scores[languageOf(votes[at])] += UNIT * (votes[at] >> 7);
  }

  /** Whether a language beats English. */
  wins(language: number): boolean {
    const { scores } = this;
    const { isRead } = this.dictionary.languages[language];
    return scores[language] > scores[ENGLISH] + VOTES.prior + (isRead ? 0 : VOTES.unreadMargin);
  }

  /** Words that no list has are likeliest to be in a language with a short list, if one has a word's vote already. */
  addUnlisted(count: number): void {
    const { scores } = this;
    const { languages } = this.dictionary;
    for (let language = 0; count > 0 && language < scores.length; language++)
      if (scores[language] >= VOTES.word && !languages[language].isRead)
        scores[language] += VOTES.unlisted * count;
  }

  /** The best language but English, or `ABSENT` if none has a vote. One that is read wins a tie. */
  bestForeign(): number {
    const { scores } = this;
    const { languages } = this.dictionary;
    let best = ABSENT;
    for (let language = ENGLISH + 1, most = 0; language < scores.length; language++) {
      if (scores[language] <= most) continue;
      best = language;
      most = scores[language] + (languages[language].isRead ? 1e-6 : 0);
    }
    return best;
  }

  /** Votes for a language that has compounds, if the word starts with one of its stems and ends in one of its words. */
  private addCompounds(key: string): void {
    const { dictionary, own } = this;
    const { senses, languages } = dictionary.data;
    for (let start = MIN_STEM; start <= key.length - MIN_STEM; start++) {
      const head = dictionary.nodeOf(key, start);
      for (let at = head; at < dictionary.endOf(head); at++) {
        const language = languageOf(senses[at]);
        if (!languages[language]?.hasCompounds || kindOf(senses[at]) !== FORM) continue;
        for (let end = start; end >= Math.max(MIN_STEM, start - 2); end--) {
          const node = dictionary.nodeOf(key, 0, end);
          const isOwn = !(dictionary.isEnglish(node) && dictionary.isEnglish(head));
          if (isOwn && dictionary.gloss(node, language, STEM) !== ABSENT) own.set(language, VOTES.word);
        }
      }
    }
  }

  /** Keeps each language's largest vote. With `wordVote` 0, only stems count. */
  private addSenses(node: number, wordVote: number, stemVote: number): void {
    const { own } = this;
    const { senses, languages } = this.dictionary.data;
    for (let at = node, end = this.dictionary.endOf(node); at < end; at++) {
      const [language, kind] = [languageOf(senses[at]), kindOf(senses[at])];
      if (language >= languages.length) break;
      const ofWord = kind === FUNCTION_WORD && wordVote > 0 ? VOTES.functionWord : wordVote;
      const boost = languages[language].isRead || wordVote < VOTES.word ? 1 : VOTES.unread;
      const vote = Math.max(isStem(senses[at]) ? stemVote : 0, kind === STEM ? 0 : boost * ofWord);
      if (vote > (own.get(language) ?? 0)) own.set(language, vote);
    }
  }

  /** Only the languages that have a word's letters keep their votes, but English has a few accented words, such as café. */
  private addLetters(writers: readonly number[], vote: number): void {
    const { own } = this;
    for (const [language, before] of own) {
      if (language === ENGLISH) own.set(language, before / 2);
      else if (!writers.includes(language)) own.delete(language);
    }
    for (const language of writers) own.set(language, (own.get(language) ?? 0) + vote);
  }

  /** The languages that have all of a word's letters past ASCII, if it has any. */
  private writersOf(word: string): readonly number[] | undefined {
    let common: readonly number[] | undefined;
    for (const letter of word.slice(0, MAX_WORD_LENGTH)) {
      if (letter < "\x80") continue;
      const writers = this.writers.get(letter) ?? this.findWriters(letter);
      common = common ? common.filter((language) => writers.includes(language)) : writers;
    }
    return common;
  }

  private findWriters(letter: string): readonly number[] {
    const code = letter.codePointAt(0) as number;
    const writers = this.dictionary.languages.flatMap(({ letters }, language) =>
      letters.some((first, at) => at % 2 === 0 && first <= code && code <= letters[at + 1]) ? language : [],
    );
    this.writers.set(letter, writers);
    return writers;
  }
}
