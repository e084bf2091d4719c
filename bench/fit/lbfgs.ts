const MEMORY = 8;

export type Objective = (point: readonly number[]) => { loss: number; gradient: number[] };

const dot = (left: readonly number[], right: readonly number[]): number =>
  left.reduce((sum, value, i) => sum + value * right[i], 0);
const plus = (left: readonly number[], factor: number, right: readonly number[]): number[] =>
  left.map((value, i) => value + factor * right[i]);

/** Minimises by L-BFGS from 0, with a backtracking line search. */
export function minimise(objective: Objective, size: number, steps: number): number[] {
  let point = new Array<number>(size).fill(0);
  let { loss, gradient } = objective(point);
  let history: { move: number[]; change: number[] }[] = [];
  for (let step = 0; step < steps; step++) {
    let direction = gradient;
    const shares = history.map(({ move, change }) => {
      const share = dot(move, direction) / dot(move, change);
      direction = plus(direction, -share, change);
      return share;
    });
    const [latest] = history;
    const scale = latest
      ? dot(latest.move, latest.change) / dot(latest.change, latest.change)
      : 0.1 / Math.hypot(...gradient);
    direction = direction.map((value) => scale * value);
    for (const [i, { move, change }] of [...history.entries()].reverse())
      direction = plus(direction, shares[i] - dot(change, direction) / dot(move, change), move);

    let length = 1;
    let next = objective(plus(point, -length, direction));
    while (!(next.loss < loss)) {
      length /= 2;
      if (length < 1e-4) return point;
      next = objective(plus(point, -length, direction));
    }
    const [move, change] = [direction.map((value) => -length * value), plus(next.gradient, -1, gradient)];
    if (dot(move, change) > 0) history = [{ move, change }, ...history].slice(0, MEMORY);
    point = plus(point, 1, move);
    ({ loss, gradient } = next);
  }
  return point;
}
