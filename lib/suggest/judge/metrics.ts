import { range } from "../../arrays.js";

/** Grades run from 0 to 3. A suggestion is relevant from this one up. */
const RELEVANT = 2;
export const BEST_GRADE = 3;

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}

/** The gain of the first `depth` grades of a ranking, against that of the best ranking of all that were judged. */
export function ndcg(ranked: readonly number[], judged: readonly number[], depth: number): number {
  const gain = (grades: readonly number[]): number =>
    grades.slice(0, depth).reduce((sum, grade, place) => sum + (2 ** grade - 1) / Math.log2(place + 2), 0);
  return gain(ranked) / (gain(judged.toSorted((left, right) => right - left)) || 1);
}

export interface Retrieval {
  readonly precision: number;
  readonly recall: number;
  /** At each tenth of recall, from 0 to 1: the best precision at that recall or beyond. */
  readonly curve: number[];
}

export function retrieval(ranked: readonly number[], judged: readonly number[]): Retrieval {
  const relevant = judged.filter((grade) => grade >= RELEVANT).length;
  let hits = 0;
  const points = ranked.map((grade, place) => {
    hits += +(grade >= RELEVANT);
    return { hits, precision: hits / (place + 1) };
  });
  const curve = range(11).map((tenth) =>
    Math.max(
      0,
      ...points.filter((point) => 10 * point.hits >= tenth * relevant).map(({ precision }) => precision),
    ),
  );
  return { precision: hits / (ranked.length || 1), recall: hits / (relevant || 1), curve };
}
