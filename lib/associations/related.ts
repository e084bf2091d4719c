import type { SparseMatrix } from "../engine/matrix.js";
import { ANALYZERS } from "../text/analyzer.js";
import { fingerprint } from "../text/fingerprint.js";
import { PairTable } from "../text/pair-table.js";
import { textAt } from "../text/text-batch.js";
import type { Vocabulary } from "../text/vocabulary.js";

export interface RelatedTerm {
  readonly term: string;
  /** Pointwise mutual information in the query log; for several words, its sum. */
  readonly score: number;
}

/** The terms that people search for together with the words of `text`, strongest first. */
export function relatedTerms(
  vocabulary: Vocabulary,
  associations: SparseMatrix,
  text: string,
  top: number,
): RelatedTerm[] {
  const analyzer = ANALYZERS[vocabulary.analyzer];
  const stems = new PairTable(vocabulary.stems);
  const terms = new Set(
    analyzer.words(text).map((word) => fingerprint.of(analyzer.term(word)).getFrom(stems)),
  );
  const { offsets, columns, values } = associations;
  const scores = new Map<number, number>();
  for (const term of terms) {
    if (term < 0) continue;
    const end = terms.size > 1 ? offsets[term + 1] : Math.min(offsets[term + 1], offsets[term] + top);
    for (let at = offsets[term]; at < end; at++) {
      if (!terms.has(columns[at])) scores.set(columns[at], (scores.get(columns[at]) ?? 0) + values[at]);
    }
  }
  return [...scores]
    .sort(([, left], [, right]) => right - left)
    .slice(0, top)
    .map(([term, score]) => ({
      term: textAt(vocabulary.spellings, term),
      score: Math.round(score * 1e6) / 1e6,
    }));
}
