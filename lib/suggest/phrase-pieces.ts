import type { Analyzer } from "../text/analyzer.js";

/** A word of a phrase. Unlike a term it is never stemmed, since phrases are shown to people. */
export interface Word {
  /** What all its spellings share: "mens" for "Men's". */
  readonly key: string;
  readonly spelling: string;
  /** What stands between it and the word before: a space, a hyphen, or nothing in a script without spaces. */
  readonly joint: string;
}

/** No phrase crosses a mark. This one bounds a field, a line or a part set off by "|". */
export const EDGE = 0;
/** A comma in a field that is only a list. */
export const COMMA = 1;
/** A comma in prose. */
export const PAUSE = 2;
/** Any other punctuation, or something that is no word, such as an address. */
export const STOP = 3;
export const MARK_COUNT = 4;

export type Piece = Word | number;

const RUN = String.raw`[\p{L}\p{N}][\p{L}\p{N}\p{M}]*`;
/** Keeps "men's", "at&t", "3.5", "node.js" and "c++" whole. */
const COMPOUND = String.raw`${RUN}(?:(?:'|(?<=\b[a-z]{1,2})&|(?<=\d)[.,](?=\d)|\.(?=(?:js|net)\b))${RUN}){0,4}(?:\+\+|(?<=\b[a-z])#)?`;
const PIECES = {
  other: new RegExp(String.raw`(${RUN})|\S`, "gu"),
  english: new RegExp(String.raw`(${COMPOUND})|\S`, "gu"),
};
const RUNS = new RegExp(RUN, "gu");
const SIMPLE = /^[a-z0-9]+$/;
const ADDRESS =
  /:\/\/|\bwww\.|\w@\w|\w\.(?:com|org|edu|gov|info|biz|io|co|app|ai|tv|uk|de|ca|html?|php)\b|\w{4}\.net\b|\w\.[a-z]{2,}\//;
const CONTRACTION = /n't$|'(?:ll|re|ve|d|m)$|^(?:it|that|let|what|here|there|he|she|who)'s$/;
const UNSEEN = /[\u00ad\u2060\ufeff™®©]/g;
const LONGEST_WORD = 40;

/** The words and marks of a stretch of text that has no ASCII space. */
export function piecesOf(chunk: string, analyzer: Analyzer): Piece[] {
  const lower = chunk.toLowerCase();
  const { isPublished } = analyzer;
  const isEnglish = analyzer.language === "en";
  if (SIMPLE.test(lower) && lower.length <= LONGEST_WORD)
    return [{ key: lower, spelling: lower, joint: " " }];
  if (isEnglish && lower === "&") return [{ key: "and", spelling: "&", joint: " " }];
  if (!isPublished && ADDRESS.test(lower)) return [STOP];

  const text = (isPublished ? lower : lower.replace(UNSEEN, "")).normalize().replaceAll("’", "'");
  const pieces: Piece[] = [];
  let joint = " ";
  let wordEnd = -1;
  for (const { 0: found, 1: run, index } of text.matchAll(isEnglish ? PIECES.english : PIECES.other)) {
    if (run) {
      for (const piece of isPublished
        ? [{ key: run, spelling: run, joint }]
        : analyzedWords(run, joint, analyzer))
        pieces.push(piece);
      joint = " ";
      wordEnd = index + run.length;
    } else if (
      "-'".includes(found) &&
      index === wordEnd &&
      /^[\p{L}\p{N}]/u.test(text.slice(index + 1, index + 3))
    ) {
      joint = found;
    } else {
      pieces.push(found === "|" ? EDGE : ",;，、".includes(found) ? COMMA : STOP);
    }
  }
  return pieces;
}

function analyzedWords(run: string, joint: string, analyzer: Analyzer): Piece[] {
  const words = analyzer.words(run);
  if (words.length > 1 && !/['&.,]/.test(run))
    return words.map((key, i) => ({ key, spelling: key, joint: i === 0 ? joint : "" }));
  const key = run.replace(RUNS, (part) => analyzer.words(part).join("")).replaceAll("'", "");
  if (key === "" || run.length > LONGEST_WORD || CONTRACTION.test(run)) return [STOP];
  return [{ key, spelling: run.normalize("NFKC"), joint }];
}

/** The keys of a text's words, whatever stands between them. */
export function wordKeys(text: string, analyzer: Analyzer): string[] {
  return text
    .split(/\s+/)
    .flatMap((chunk) => piecesOf(chunk, analyzer))
    .flatMap((piece) => (typeof piece === "number" ? [] : piece.key));
}
