import { toSixPlaces } from "../rounding.js";
import type { SparseMatrix } from "../sparse/csr.js";
import { topKBy } from "../sparse/top-k.js";
import { ANALYZERS } from "../text/analyzer.js";
import { textAt } from "../text/text-batch.js";
import type { Tokenizer } from "../text/tokenizer.js";
import { termCount, type Vocabulary } from "../text/vocabulary.js";

export interface RelatedTerm {
  readonly term: string;
  /** Pointwise mutual information in the query log; for several words, its sum. */
  readonly score: number;
}

/** What `relatedTerms` needs of an open classifier. */
interface Source {
  readonly data: { readonly vocabulary: Vocabulary; readonly associations?: SparseMatrix };
  readonly vectorizer: { readonly tokenizer: Tokenizer };
}

/** The terms that people search for together with the words of `text`, strongest first. */
export function relatedTerms(
  { data: { vocabulary, associations }, vectorizer: { tokenizer } }: Source,
  text: string,
  top: number,
): RelatedTerm[] {
  if (!associations) return [];
  const tokens = ANALYZERS[vocabulary.analyzer].words(text).flatMap((word) => tokenizer.tokensOf(word));
  const terms = new Set(tokens.filter((token) => token >= 0 && token < termCount(vocabulary)));
  const { offsets, columns, values } = associations;
  const scores = new Map<number, number>();
  for (const term of terms) {
    const end = terms.size > 1 ? offsets[term + 1] : Math.min(offsets[term + 1], offsets[term] + top);
    for (let at = offsets[term]; at < end; at++) {
      if (!terms.has(columns[at])) scores.set(columns[at], (scores.get(columns[at]) ?? 0) + values[at]);
    }
  }
  return topKBy([...scores], ([, score]) => score, top).map(([term, score]) => ({
    term: textAt(vocabulary.spellings, term),
    score: toSixPlaces(score),
  }));
}
