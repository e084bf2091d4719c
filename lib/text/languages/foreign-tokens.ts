// Puts the tokens of a foreign text's translation in place of its own.
import { withRoom } from "../../arrays.js";
import { ANALYZERS } from "../analyzer.js";
import { getWord } from "../fingerprint.js";
import { ABSENT, PairTable } from "../pair-table.js";
import { type TextBatch, URL_FIELD } from "../text-batch.js";
import { type ForeignWords, type Tokenizer, UNKNOWN } from "../tokenizer.js";
import { Dictionary, type DictionaryData, ENGLISH, HINT } from "./dictionary.js";
import { DETECT, FIELD_BREAK, type Meaning, Translator, WORDS_PER_FOREIGN } from "./translator.js";
import { wordsOf } from "./words.js";

/** Letters from Cyrillic on, but for Vietnamese ones, signs and the styled letters that ads use for emphasis. */
const OTHER_SCRIPT = /[\u0400-\u1cff\u3040-\u9fff\uac00-\ud7a3]/;
/** Such a span may hold a whole sentence. */
const MANY = 1000;

const MIN_BRAND_LENGTH = 4;

export class ForeignTokens implements ForeignWords {
  readonly translator: Translator;
  /** Of the latest text. */
  language = ENGLISH;
  isTranslated = false;

  private readonly advertisers: PairTable;

  constructor(data: DictionaryData, { advertisers }: { readonly advertisers?: Int32Array }) {
    this.advertisers = new PairTable(advertisers);
    this.translator = new Translator(new Dictionary(data));
  }

  get isRead(): boolean {
    return this.translator.dictionary.languages[this.language].isRead;
  }

  isEnglish(first: number, second: number): boolean {
    const { dictionary } = this.translator;
    return dictionary.isPlainEnglish(dictionary.keys.get(first, second));
  }

  isOtherScript(span: string): boolean {
    return OTHER_SCRIPT.test(span);
  }

  count(span: string): number {
    return OTHER_SCRIPT.test(span)
      ? MANY
      : wordsOf(span).filter((word) => this.translator.isForeign(word)).length;
  }

  /** Takes the text that `tokenizer` has just scanned to `count` tokens, and returns their new number. */
  rewrite(tokenizer: Tokenizer, count: number, texts: TextBatch, index: number, given: number): number {
    this.language = ENGLISH;
    this.isTranslated = false;
    if (
      given === DETECT &&
      WORDS_PER_FOREIGN * tokenizer.foreignWords < Math.max(1, count - tokenizer.extraTokens)
    )
      return count;
    const { translator } = this;
    this.isTranslated = translator.translate(texts, index, given);
    this.language = translator.language;
    if (!this.isTranslated) return count;
    let size = 0;
    for (let at = 0, field = 0; at < translator.count; at++) {
      const meaning = translator.meanings[at];
      if (meaning === FIELD_BREAK) field++;
      else if (field < URL_FIELD && !this.isRead && (meaning.isTranslated || !this.isBrand(meaning.english)))
        continue;
      const own = meaning.tokens ?? this.tokensOf(meaning, tokenizer);
      if (tokenizer.tokens.length <= size + own.length)
        tokenizer.tokens = withRoom(tokenizer.tokens, size + own.length + 1);
      const { tokens } = tokenizer;
      for (let i = 0; i < own.length; i++) tokens[size++] = own[i];
    }
    // The vectorizer looks one token ahead.
    tokenizer.tokens[size] = UNKNOWN;
    return size;
  }

  /** The latest translated text's own words and phrases, each with its tokens. */
  sources(tokenizer: Tokenizer): (readonly [string, readonly number[]])[] {
    const { translator } = this;
    const meanings = translator.meanings.slice(0, translator.count);
    return meanings.map((meaning, at) => [translator.sourceOf(at), this.tokensOf(meaning, tokenizer)]);
  }

  /** All that is kept of a text in a language that is not read. A short name may well be a word there. */
  private isBrand(word: string): boolean {
    const { dictionary } = this.translator;
    const isName = dictionary.gloss(dictionary.nodeOf(word), ENGLISH, HINT) !== ABSENT;
    return isName && word.length >= MIN_BRAND_LENGTH && getWord(this.advertisers, word) !== ABSENT;
  }

  private tokensOf(meaning: Meaning, tokenizer: Tokenizer): readonly number[] {
    meaning.tokens ??= ANALYZERS.english.words(meaning.english).flatMap((word) => tokenizer.tokensOf(word));
    return meaning.tokens;
  }
}
