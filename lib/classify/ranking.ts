import type { Hits } from "../engine/engine.js";

/** Puts a column among the hits of one query, in the engine's order, if it is one of the best `top`. */
export function offerHit(
  { found, columns, scores }: Hits,
  query: number,
  top: number,
  column: number,
  score: number,
): void {
  const stored = Math.fround(score);
  const first = query * top;
  let at = first + found[query];
  for (; at > first; at--) {
    if (scores[at - 1] > stored || (scores[at - 1] === stored && columns[at - 1] < column)) break;
    if (at === first + top) continue;
    scores[at] = scores[at - 1];
    columns[at] = columns[at - 1];
  }
  if (at === first + top) return;
  scores[at] = stored;
  columns[at] = column;
  if (found[query] < top) found[query]++;
}
