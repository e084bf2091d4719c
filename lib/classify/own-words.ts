// The ad's own word behind a row, so that a stem, a 4-gram or a translation is never shown.
import { asBuffer } from "../arrays.js";
import { ANALYZERS, ASCII_WORD } from "../text/analyzer.js";
import type { PairTable } from "../text/pair-table.js";
import type { TextBatch } from "../text/text-batch.js";
import type { Vectorizer } from "../text/vectorizer.js";
import { termCount, type Vocabulary } from "../text/vocabulary.js";

/** For the ad that was vectorized last: the first word or pair of words that gave each of `rows`, where one did. */
export function wordsOfRows(
  vectorizer: Vectorizer,
  vocabulary: Vocabulary,
  texts: TextBatch,
  ad: number,
  rows: readonly number[],
  bigrams: PairTable,
): (string | undefined)[] {
  const { tokenizer, tokenCount, foreign } = vectorizer;
  const { tokens } = tokenizer;
  const translated = foreign?.isTranslated && foreign.translator.sources();
  const spans = translated ? undefined : tokenizer.locate(texts, ad);
  const bytes = asBuffer(texts.bytes);

  function wordAt(place: number): string {
    if (!spans) return (translated as string[])[place];
    const span = bytes.toString("utf8", spans[2 * place], spans[2 * place + 1]);
    if (ASCII_WORD.test(span)) return span.toLowerCase();
    // A span past ASCII may hold several words.
    const words = ANALYZERS[vocabulary.analyzer].words(span);
    return words.find((word) => words.length === 1 || tokenizer.tokensOf(word).includes(tokens[place])) ?? "";
  }

  const words = new Map<number, string | undefined>();
  for (const row of rows) words.set(row, undefined);
  const isWanted = (row: number): boolean => words.has(row) && words.get(row) === undefined;
  const hasPairs = rows.some((row) => row >= termCount(vocabulary));
  for (let at = 0, left = words.size; at < tokenCount && left > 0; at++) {
    if (isWanted(tokens[at])) {
      words.set(tokens[at], wordAt(at));
      left--;
    }
    const pair = hasPairs && at > 0 ? bigrams.get(tokens[at - 1], tokens[at]) : -1;
    if (!isWanted(pair)) continue;
    const [first, second] = [wordAt(at - 1), wordAt(at)];
    words.set(pair, first === second ? first : `${first} ${second}`);
    left--;
  }
  return rows.map((row) => words.get(row));
}
