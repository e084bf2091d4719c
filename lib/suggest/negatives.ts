import type { ConceptIndex, Scored } from "./concept-index.js";

/** A sense's words are taken from this many of its keywords. */
export const OWN_KEYWORDS = 100;

/**
 * The other senses' keywords that share no word with this sense but the keyword's own. As negatives they
 * then block no search that one of its keywords matches.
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
