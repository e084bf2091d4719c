import { ANALYZERS } from "../../../text/analyzer.js";

/** A shorter word with a letter more or less is too often another word. */
const MIN_LENGTH_FOR_TYPO = 5;

/** A name's stems, without letter case, accents, punctuation or "and". */
export function stemsOf(name: string): string[] {
  const { words, term } = ANALYZERS.english;
  return words(name.replace(/['’]/g, "")).flatMap((word) => (word === "and" ? [] : term(word)));
}

/** Equal for two spellings of a name, such as "Coffee & Teas" and "coffee and tea". */
export function nameKey(name: string): string {
  return stemsOf(name).join("");
}

/** Whether one name is the other with words added, cut short or mistyped, as "Books & Lit" is "Books & Literature". */
export function isRenaming(left: string, right: string): boolean {
  const [lefts, rights] = [stemsOf(left), stemsOf(right)];
  const covers = (all: string[], some: string[]): boolean =>
    some.length > 0 && some.every((stem) => all.some((other) => isAlike(stem, other)));
  return isTypo(nameKey(left), nameKey(right)) || covers(lefts, rights) || covers(rights, lefts);
}

export function shareStem(left: string, right: string): boolean {
  const stems = stemsOf(right);
  return stemsOf(left).some((stem) => stems.includes(stem));
}

function isAlike(left: string, right: string): boolean {
  const [short, long] = left.length < right.length ? [left, right] : [right, left];
  return short === long || (/^\D{2,}$/.test(short) && long.startsWith(short)) || isTypo(left, right);
}

/** Whether two words are equal but for one stretch of up to two letters in each. */
function isTypo(left: string, right: string): boolean {
  const [shorter, longer] = [Math.min(left.length, right.length), Math.max(left.length, right.length)];
  let [start, end] = [0, 0];
  while (start < shorter && left[start] === right[start]) start++;
  while (start + end < shorter && left.at(-1 - end) === right.at(-1 - end)) end++;
  const differing = [left, right].map((word) => word.slice(start, word.length - end)).join("");
  return longer >= MIN_LENGTH_FOR_TYPO && start > 0 && longer - start - end <= 2 && !/\d/.test(differing);
}
