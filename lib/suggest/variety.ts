import { type ConceptIndex, NO_PHRASE, type Scored } from "./concept-index.js";
import type { Evidence } from "./evidence.js";

/** At most this share of a list repeats any one word, the keyword included, while there are other candidates. */
const MOST_SHARE_WITH_WORD = 0.4;

/** The best candidates that each add something: no second form of a phrase, and no mere part of a better one. */
export function chooseVaried(
  index: ConceptIndex,
  candidates: readonly Scored[],
  keyword: Evidence,
  most: number,
): Scored[] {
  const { families } = index.data.phrases;
  const seen = new Set<number | string>([keyword.words.join("")]);
  if (keyword.phrase !== NO_PHRASE) seen.add(families[keyword.phrase]);
  const timesUsed = new Map<string, number>();
  const mostTimes = Math.max(1, Math.floor(MOST_SHARE_WITH_WORD * most));
  const taken = [` ${keyword.words.join(" ")} `];
  const chosen: Scored[] = [];
  const reserves: Scored[] = [];
  for (const candidate of candidates) {
    if (chosen.length === most) break;
    if (seen.has(families[candidate.phrase])) continue;
    const key = index.key(candidate.phrase);
    const words = key.split(" ");
    const joined = words.join("");
    if (seen.has(joined)) continue;
    seen.add(families[candidate.phrase]).add(joined);

    const padded = ` ${key} `;
    if (taken.some((other) => other.includes(padded))) continue;
    if (words.some((word) => (timesUsed.get(word) ?? 0) >= mostTimes)) {
      reserves.push(candidate);
      continue;
    }
    for (const word of words) timesUsed.set(word, (timesUsed.get(word) ?? 0) + 1);
    taken.push(padded);
    chosen.push(candidate);
  }
  return [...chosen, ...reserves].slice(0, most).sort((left, right) => right.score - left.score);
}
