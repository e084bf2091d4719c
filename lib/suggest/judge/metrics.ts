import { range } from "../../arrays.js";

/** Grades go from 0 to 3. A suggestion is relevant from this one up. */
const RELEVANT = 2;
export const BEST_GRADE = 3;

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}

/** NDCG@k with the gain 2^grade - 1. The ideal ranking is that of all the judged items. */
export function ndcg(ranked: readonly number[], judged: readonly number[], k: number): number {
  const gain = (grades: readonly number[]): number =>
    grades.slice(0, k).reduce((sum, grade, rank) => sum + (2 ** grade - 1) / Math.log2(rank + 2), 0);
  return gain(ranked) / (gain(judged.toSorted((left, right) => right - left)) || 1);
}

export interface Retrieval {
  readonly precision: number;
  readonly recall: number;
  /** 11-point interpolated precision: at each tenth of recall, the best precision at that recall or beyond. */
  readonly curve: number[];
}

export function retrieval(ranked: readonly number[], judged: readonly number[]): Retrieval {
  const relevant = judged.filter((grade) => grade >= RELEVANT).length;
  let hits = 0;
  const points = ranked.map((grade, rank) => {
    hits += +(grade >= RELEVANT);
    return { hits, precision: hits / (rank + 1) };
  });
  const curve = range(11).map((tenth) =>
    points.reduce((max, it) => (10 * it.hits >= tenth * relevant ? Math.max(max, it.precision) : max), 0),
  );
  return { precision: hits / (ranked.length || 1), recall: hits / (relevant || 1), curve };
}
