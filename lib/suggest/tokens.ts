import { type Analyzer, normalize, WORD } from "../text/analyzer.js";

/** A word of a phrase. Unlike a term it is never stemmed, since phrases are shown to people. */
export interface Word {
  /** The normalised form that all its spellings share: "mens" for "Men's". */
  readonly key: string;
  readonly spelling: string;
  /** What stands between it and the word before: a space, "-", "'", or nothing in a script without spaces. */
  readonly separator: string;
}

// Delimiters: tokens that no phrase crosses.
/** The end of a field or a line, or a "|". */
export const BOUNDARY = 0;
/** A comma or semicolon in a list, which is a stretch between two boundaries that has no `BREAK`. */
export const LIST_COMMA = 1;
export const PROSE_COMMA = 2;
/** Any other punctuation, and what is skipped: web addresses, contractions and overlong words. */
export const BREAK = 3;
export const DELIMITER_COUNT = 4;

export type Token = Word | number;

/** Keeps "men's", "at&t", "3.5", "node.js" and "c++" whole. */
const COMPOUND = String.raw`${WORD.source}(?:(?:'|(?<=\b[a-z]{1,2})&|(?<=\d)[.,](?=\d)|\.(?=(?:js|net)\b))${WORD.source}){0,4}(?:\+\+|(?<=\b[a-z])#)?`;
const ENGLISH_TOKEN = new RegExp(String.raw`(${COMPOUND})|\S`, "gu");
const TOKEN = new RegExp(String.raw`(${WORD.source})|\S`, "gu");
const ASCII_WORD = /^[a-z0-9]+$/;
const STARTS_AS_WORD = /^[\p{L}\p{N}]/u;
const ADDRESS =
  /:\/\/|\bwww\.|\w@\w|\w\.(?:com|org|edu|gov|info|biz|io|co|app|ai|tv|uk|de|ca|html?|php)\b|\w{4}\.net\b|\w\.[a-z]{2,}\//;
const CONTRACTION = /n't$|'(?:ll|re|ve|d|m)$|^(?:it|that|let|what|here|there|he|she|who)'s$/;
const IGNORED_CHARACTERS = /[\u00ad\u2060\ufeff™®©]/g;
const MAX_WORD_LENGTH = 40;

/** The words and delimiters of a chunk: a stretch of text that has no ASCII space. */
export function tokenize(chunk: string, analyzer: Analyzer): Token[] {
  const lower = analyzer.language === "tr" ? chunk.toLocaleLowerCase("tr") : chunk.toLowerCase();
  const { isUnfiltered } = analyzer;
  const isEnglish = analyzer.language === "en";
  if (ASCII_WORD.test(lower) && lower.length <= MAX_WORD_LENGTH)
    return [{ key: lower, spelling: lower, separator: " " }];
  if (isEnglish && lower === "&") return [{ key: "and", spelling: "&", separator: " " }];
  if (!isUnfiltered && ADDRESS.test(lower)) return [BREAK];

  const text = normalize(isUnfiltered ? lower : lower.replace(IGNORED_CHARACTERS, "")).replaceAll("’", "'");
  const tokens: Token[] = [];
  let separator = " ";
  let wordEnd = -1;
  for (const { 0: found, 1: word, index } of text.matchAll(isEnglish ? ENGLISH_TOKEN : TOKEN)) {
    if (word) {
      if (isUnfiltered) tokens.push({ key: word, spelling: word, separator });
      else for (const token of analyze(word, separator, analyzer)) tokens.push(token);
      separator = " ";
      wordEnd = index + word.length;
      continue;
    }
    const isBetweenWords = index === wordEnd && STARTS_AS_WORD.test(text.slice(index + 1, index + 3));
    if (isBetweenWords && "-'".includes(found)) separator = found;
    else tokens.push(found === "|" ? BOUNDARY : ",;，、".includes(found) ? LIST_COMMA : BREAK);
  }
  return tokens;
}

/** Normalises a word or a compound, or segments the text of a script without spaces. */
function analyze(text: string, separator: string, analyzer: Analyzer): Token[] {
  const words = analyzer.words(text);
  if (words.length > 1 && !/['&.,]/.test(text))
    return words.map((key, i) => ({ key, spelling: key, separator: i === 0 ? separator : "" }));
  const key = text.replace(WORD, (part) => analyzer.words(part).join("")).replaceAll("'", "");
  if (key === "" || text.length > MAX_WORD_LENGTH || CONTRACTION.test(text)) return [BREAK];
  return [{ key, spelling: normalize(text, "NFKC"), separator }];
}

/** The keys of a text's words, without its delimiters. */
export function wordKeys(text: string, analyzer: Analyzer): string[] {
  return text
    .split(/\s+/)
    .flatMap((chunk) => tokenize(chunk, analyzer))
    .flatMap((token) => (typeof token === "number" ? [] : token.key));
}
