// The optimiser that the scripts share. It sets the library's own constants in place, so that an objective runs the
// code that a build runs, and it puts them back afterwards.
import { printTable } from "../support/table.ts";
import { inTurn } from "./data.ts";

export interface Constant {
  readonly name: string;
  readonly owner: Record<string, number>;
  readonly key: string;
}

export type Scores = Record<string, number>;

/** Every number in some nested objects, named by its path. */
export function constantsOf(owner: object, prefix = ""): Constant[] {
  return Object.entries(owner).flatMap(([key, value]) =>
    typeof value === "number"
      ? { name: prefix + key, owner: owner as Constant["owner"], key }
      : constantsOf(value, `${prefix}${key}.`),
  );
}

export function valuesOf(constants: readonly Constant[]): number[] {
  return constants.map(({ owner, key }) => owner[key]);
}

export async function withValues<T>(
  constants: readonly Constant[],
  values: readonly number[],
  run: () => T | Promise<T>,
): Promise<T> {
  const set = (to: readonly number[]): void => {
    for (const [i, { owner, key }] of constants.entries()) owner[key] = to[i];
  };
  const before = valuesOf(constants);
  set(values);
  try {
    return await run();
  } finally {
    set(before);
  }
}

export async function scoresOf<Set extends { readonly name: string }>(
  metric: string,
  sets: readonly Set[],
  score: (set: Set) => number | Promise<number>,
): Promise<Scores> {
  return Object.fromEntries(await inTurn(sets, async (set) => [`${metric}, ${set.name}`, await score(set)]));
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** ln P(any right option) under a softmax of the logits. */
export function logLikelihood(logits: readonly number[], isRight: (option: number) => boolean): number {
  const top = Math.max(...logits);
  let [right, total] = [0, 0];
  logits.forEach((logit, option) => {
    const odds = Math.exp(logit - top);
    total += odds;
    if (isRight(option)) right += odds;
  });
  return Math.log(right / total);
}

export interface Search {
  /** To maximise. It must not read the held-out documents. */
  objective(): number | Promise<number>;
  heldOut(): Scores | Promise<Scores>;
  /** Passes over the constants. The steps halve after one that gains nothing. */
  readonly rounds: number;
  /** What a step must gain. */
  readonly minGain?: number;
  /** Whether the constants may be negative. */
  readonly isSigned?: boolean;
}

/** Coordinate search from today's values. The first step is 40% of a value, or 0.2 from 0. */
export async function coordinateSearch(
  constants: readonly Constant[],
  { objective, rounds, minGain = 1e-5, isSigned }: Omit<Search, "heldOut">,
): Promise<number[]> {
  const start = valuesOf(constants);
  let values = start;
  let best = await objective();
  for (let round = 0, scale = 1; round < rounds; round++) {
    const before = best;
    for (const i of constants.keys()) {
      const climb = async (step: number): Promise<boolean> => {
        const tried = values.with(i, values[i] + step);
        if (!isSigned && tried[i] < 0) return false;
        const score = await withValues(constants, tried, objective);
        if (!(score > best + minGain)) return false;
        [values, best] = [tried, score];
        await climb(step);
        return true;
      };
      const step = scale * (0.4 * Math.abs(start[i]) || 0.2);
      if (!(await climb(step))) await climb(-step);
    }
    if (best === before) scale /= 2;
  }
  return values;
}

/** For an objective that trains models: one pass, in which a step must gain 0.001 hF. */
export const ONE_PASS = { rounds: 1, minGain: 0.001 };

/** Searches, and prints today's values beside those found, with the held-out scores of both. */
export async function refit(title: string, constants: readonly Constant[], search: Search): Promise<void> {
  const values = await coordinateSearch(constants, search);
  report(
    title,
    constants,
    values,
    await search.heldOut(),
    await withValues(constants, values, search.heldOut),
  );
}

export function report(
  title: string,
  constants: readonly Constant[],
  refitted: readonly number[],
  before: Scores,
  after: Scores,
): void {
  const short = (value: number): string => `${+value.toPrecision(3)}`;
  printTable(title, [
    ...constants.map(({ name, owner, key }, i) => ({
      "": `\`${name}\``,
      today: short(owner[key]),
      refitted: short(refitted[i]),
    })),
    ...Object.keys(before).map((name) => ({
      "": `held-out ${name}`,
      today: before[name].toFixed(4),
      refitted: after[name].toFixed(4),
    })),
  ]);
}
