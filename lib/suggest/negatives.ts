import type { ConceptIndex, Scored } from "./concept-index.js";

/** A sense's words are taken from this many of its keywords. */
export const OWN_KEYWORDS = 100;

/**
 * Negative keywords for a sense: those of `others` that share no term with `own`, apart from the terms of
 * `keyword`. So a negative does not exclude a search for one of the sense's own keywords.
 */
export function negativesOf(
  index: ConceptIndex,
  keyword: readonly string[],
  own: readonly Scored[],
  others: readonly Scored[],
): string[] {
  const termsOf = (words: readonly string[]): string[] => words.map(index.analyzer.term);
  const seed = new Set(termsOf(keyword));
  const addedTerms = ({ phrase }: Scored): string[] =>
    termsOf(index.key(phrase).split(" ")).filter((term) => !seed.has(term));
  const ownTerms = new Set(own.flatMap(addedTerms));
  const unrelated = others.filter((other) => {
    const terms = addedTerms(other);
    return terms.length > 0 && !terms.some((term) => ownTerms.has(term));
  });
  return [...new Set(unrelated.map(({ phrase }) => index.spelling(phrase)))];
}
