import { byScore, type ConceptIndex, NO_PHRASE, type Scored } from "./concept-index.js";
import type { Evidence } from "./evidence.js";

/** At most this share of a list repeats any one word, the keyword included, while there are other candidates. */
const MAX_SHARE_WITH_WORD = 0.4;

export interface Candidate extends Scored {
  readonly words: readonly string[];
}

interface Picked {
  /** The phrase's key with a space on each side, so that `includes` matches whole words. */
  readonly padded: string;
  readonly count: number;
}

/** Picks k greedily from candidates that come best first, and skips variants and parts of those already picked. */
export function diversify(
  index: ConceptIndex,
  candidates: readonly Candidate[],
  keyword: Evidence,
  k: number,
): Scored[] {
  const { variantKeys, counts } = index.data.phrases;
  const own = keyword.phrase === NO_PHRASE ? 0 : variantKeys[keyword.phrase];
  const seen = new Set<number | string>([keyword.words.join(""), own]);
  const picked: Picked[] = [{ padded: ` ${keyword.words.join(" ")} `, count: Number.POSITIVE_INFINITY }];
  const timesUsed = new Map<string, number>();
  const maxTimes = Math.max(1, Math.floor(MAX_SHARE_WITH_WORD * k));
  const chosen: Scored[] = [];
  const overQuota: Scored[] = [];
  for (const candidate of candidates) {
    if (chosen.length === k) break;
    const variantKey = variantKeys[candidate.phrase];
    if (seen.has(variantKey)) continue;
    const { words } = candidate;
    const joined = words.join("");
    const next = { padded: ` ${words.join(" ")} `, count: counts[candidate.phrase] };
    if (seen.has(joined) || picked.some((better) => subsumes(better, next))) continue;
    seen.add(variantKey).add(joined);
    if (words.some((word) => (timesUsed.get(word) ?? 0) >= maxTimes)) {
      overQuota.push(candidate);
      continue;
    }
    // Also rule out the phrase minus the keyword: for "soccer", picking "youth soccer" rules out "youths".
    seen.add((variantKey - own) | 0);
    for (const word of words) timesUsed.set(word, (timesUsed.get(word) ?? 0) + 1);
    picked.push(next);
    chosen.push(candidate);
  }
  return [...chosen, ...overQuota].slice(0, k).sort(byScore);
}

/** Whether `next` is a part of `better`, or extends it and is in over half as many documents. */
function subsumes(better: Picked, next: Picked): boolean {
  return (
    better.padded.includes(next.padded) ||
    (2 * next.count > better.count && next.padded.includes(better.padded))
  );
}

/** Merges senses' lists by weighted reciprocal rank, as their scores are not comparable, and drops variants. */
export function interleave(
  index: ConceptIndex,
  senses: readonly { weight: number; list: readonly Scored[] }[],
  k: number,
): Scored[] {
  const { variantKeys } = index.data.phrases;
  const seen = new Set<number>();
  return senses
    .flatMap(({ weight, list }) => list.map(({ phrase }, rank) => ({ phrase, score: weight / (rank + 1) })))
    .sort(byScore)
    .filter(({ phrase }) => !seen.has(variantKeys[phrase]) && seen.add(variantKeys[phrase]))
    .slice(0, k);
}
