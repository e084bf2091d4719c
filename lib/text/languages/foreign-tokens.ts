// Puts the tokens of a foreign text's translation in place of its own. English pays only for a count of foreign words.
import { asBuffer, sumOf } from "../../arrays.js";
import { ANALYZERS } from "../analyzer.js";
import { getWord } from "../fingerprint.js";
import { ABSENT, PairTable } from "../pair-table.js";
import type { TextBatch } from "../text-batch.js";
import { type ForeignWords, OTHER_SCRIPT, type Tokenizer, UNKNOWN } from "../tokenizer.js";
import { Dictionary, type DictionaryData, ENGLISH, HINT } from "./dictionary.js";
import { NOT_LATIN } from "./identifier.js";
import type { Language } from "./language-files.js";
import { fold, isAscii } from "./stemmers.js";
import { DETECT, mayBeForeign, Translator } from "./translator.js";
import type { Target } from "./word-cache.js";
import { isLatin, isUnspaced, wordsOf } from "./words.js";

const MIN_STREAK = 2;
/** In Latin letters, a shorter name may well be a word of the ad's language. */
const MIN_BRAND_LENGTH = 6;

export class ForeignTokens implements ForeignWords, Target {
  readonly translator: Translator;
  /** Of the latest text. */
  language = ENGLISH;
  isTranslated = false;
  /** How many texts in a row have been translated. */
  private streak = 0;
  private hasUnspacedTerms?: boolean;
  private readonly dictionary: Dictionary;
  private readonly advertisers: PairTable;

  constructor(
    data: DictionaryData,
    private readonly vocabulary: { readonly advertisers?: Int32Array; readonly spellings: TextBatch },
    private readonly tokensOfWord: (word: string) => readonly number[],
  ) {
    this.dictionary = new Dictionary(data);
    this.advertisers = new PairTable(vocabulary.advertisers);
    this.translator = new Translator(this.dictionary, this);
  }

  /** Fills the tokenizer with a text's tokens, or those of its translation, and returns how many they are. */
  scan(tokenizer: Tokenizer, texts: TextBatch, index: number, given: number): number {
    // The English scan shows whether a text could be foreign. In a stream of foreign texts it is a waste.
    if (given === DETECT && this.streak < MIN_STREAK) {
      const count = tokenizer.scan(texts, index);
      this.language = ENGLISH;
      this.isTranslated = false;
      if (
        mayBeForeign(tokenizer.foreignWords, count - tokenizer.extraTokens) &&
        this.translate(texts, index, given)
      )
        return this.writeTokens(tokenizer);
      this.streak = 0;
      return count;
    }
    if (!this.translate(texts, index, given)) return tokenizer.scan(texts, index);
    if (this.translator.hasFields) tokenizer.findFields(texts, index);
    else tokenizer.fieldEnds = 0;
    return this.writeTokens(tokenizer);
  }

  private translate(texts: TextBatch, index: number, given: number): boolean {
    this.isTranslated = this.translator.translate(texts, index, given);
    this.language = this.translator.language;
    this.streak = this.isTranslated ? Math.min(MIN_STREAK, this.streak + 1) : 0;
    return this.isTranslated;
  }

  private writeTokens(tokenizer: Tokenizer): number {
    const { translator } = this;
    const size = translator.writeTokens(tokenizer);
    // The vectorizer looks one token ahead.
    tokenizer.tokens[size] = UNKNOWN;
    return size;
  }

  isListed(first: number, second: number): boolean {
    return this.dictionary.isOnlyForeign(this.dictionary.get(first, second));
  }

  /** By UTF-8's first bytes: from Cyrillic to U+1CFF, and from kana to Hangul. */
  isOtherScript(view: DataView, start: number, end: number): boolean {
    for (let at = start; at < end; at++) {
      const pair = view.getUint16(at);
      if ((pair >= 0xd080 && pair < 0xe1b4) || (pair >= 0xe381 && pair < 0xee00)) return true;
    }
    return false;
  }

  count(span: string): number {
    const { identifier } = this.translator;
    return sumOf(wordsOf(span), (word) => {
      const key = fold(word);
      const node = this.dictionary.nodeOf(key);
      if (isAscii(word)) return +this.dictionary.isOnlyForeign(node);
      const foreignness = identifier.foreignnessOf(word, node, identifier.votesOf(word, key, node));
      return foreignness === NOT_LATIN ? OTHER_SCRIPT : +(foreignness > 0);
    });
  }

  /** Stray Chinese or Japanese characters are no sign of gibberish, so they count only if the model has learnt them. */
  tokensOf(english: string): readonly number[] {
    this.hasUnspacedTerms ??= /[\u3041-\u9fff]/.test(asBuffer(this.vocabulary.spellings.bytes).toString());
    if (!this.hasUnspacedTerms && isUnspaced(english)) return [];
    const tokens = ANALYZERS.english.words(english).flatMap(this.tokensOfWord);
    return isUnspaced(english) ? tokens.filter((token) => token !== UNKNOWN) : tokens;
  }

  isBrand(word: string, { letters: [first = 0] }: Language): boolean {
    if (word.length < MIN_BRAND_LENGTH && isLatin(String.fromCharCode(first))) return false;
    const isName = this.dictionary.gloss(this.dictionary.nodeOf(word), ENGLISH, HINT) !== ABSENT;
    return isName && word.length > 3 && getWord(this.advertisers, word) !== ABSENT;
  }
}
