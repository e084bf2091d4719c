import { byScore, type ConceptIndex, NO_PHRASE, type Scored } from "./concept-index.js";
import type { Evidence } from "./evidence.js";

/** At most this share of a list repeats any one word, the keyword included, while there are other candidates. */
const MAX_SHARE_WITH_WORD = 0.4;

export interface Candidate extends Scored {
  readonly words: readonly string[];
}

interface Taken {
  /** A key between spaces. */
  readonly padded: string;
  readonly count: number;
}

/** The best candidates that each add something: no second form of a phrase, and no mere part of a better one. */
export function chooseVaried(
  index: ConceptIndex,
  candidates: readonly Candidate[],
  keyword: Evidence,
  most: number,
): Scored[] {
  const { variantKeys, counts } = index.data.phrases;
  const own = keyword.phrase === NO_PHRASE ? 0 : variantKeys[keyword.phrase];
  const seen = new Set<number | string>([keyword.words.join(""), own]);
  const taken: Taken[] = [{ padded: ` ${keyword.words.join(" ")} `, count: Number.POSITIVE_INFINITY }];
  const timesUsed = new Map<string, number>();
  const mostTimes = Math.max(1, Math.floor(MAX_SHARE_WITH_WORD * most));
  const chosen: Scored[] = [];
  const reserves: Scored[] = [];
  for (const candidate of candidates) {
    if (chosen.length === most) break;
    const family = variantKeys[candidate.phrase];
    if (seen.has(family)) continue;
    const { words } = candidate;
    const joined = words.join("");
    const next = { padded: ` ${words.join(" ")} `, count: counts[candidate.phrase] };
    if (seen.has(joined) || taken.some((better) => covers(better, next))) continue;
    seen.add(family).add(joined);
    if (words.some((word) => (timesUsed.get(word) ?? 0) >= mostTimes)) {
      reserves.push(candidate);
      continue;
    }
    // "youth soccer" stands for "youths" too.
    seen.add((family - own) | 0);
    for (const word of words) timesUsed.set(word, (timesUsed.get(word) ?? 0) + 1);
    taken.push(next);
    chosen.push(candidate);
  }
  return [...chosen, ...reserves].slice(0, most).sort(byScore);
}

/** A longer phrase adds nothing either, if it is most of what the shorter one is ever used in. */
function covers(better: Taken, next: Taken): boolean {
  return (
    better.padded.includes(next.padded) ||
    (2 * next.count > better.count && next.padded.includes(better.padded))
  );
}

/** One list from those of several senses. Their own scores are not comparable, so each gets places by its weight. */
export function interleave(
  index: ConceptIndex,
  senses: readonly { weight: number; list: readonly Scored[] }[],
  most: number,
): Scored[] {
  const { variantKeys } = index.data.phrases;
  const seen = new Set<number>();
  return senses
    .flatMap(({ weight, list }) => list.map(({ phrase }, place) => ({ phrase, score: weight / (place + 1) })))
    .sort(byScore)
    .filter(({ phrase }) => !seen.has(variantKeys[phrase]) && seen.add(variantKeys[phrase]))
    .slice(0, most);
}
