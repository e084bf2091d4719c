/** One decision: each option's features, and which option was right. */
export interface Choice {
  readonly options: readonly ArrayLike<number>[];
  readonly right: number;
}

const MAX_STEPS = 30;

/**
 * The weights under which a softmax over each choice's options best predicts the right ones, by Newton's
 * method. `pull` draws each weight towards `prior`, which therefore decides when choices are few.
 */
export function fitLogit(
  choices: readonly Choice[],
  prior: readonly number[],
  pull: readonly number[],
): number[] {
  let weights = [...prior];
  let current = measure(choices, weights, prior, pull);
  for (let round = 0; round < MAX_STEPS; round++) {
    const step = solve(current.curvature, current.slope);
    const from = weights;
    const before = current.loss;
    for (let size = 1; size > 1e-3 && current.loss >= before; size /= 2) {
      const tried = from.map((weight, i) => weight - size * step[i]);
      const measured = measure(choices, tried, prior, pull);
      if (measured.loss < before) [weights, current] = [tried, measured];
    }
    if (before - current.loss < 0.01) break;
  }
  return weights;
}

interface Measure {
  loss: number;
  readonly slope: number[];
  readonly curvature: number[][];
}

function measure(
  choices: readonly Choice[],
  weights: number[],
  prior: readonly number[],
  pull: readonly number[],
): Measure {
  const size = weights.length;
  const slope = weights.map((weight, i) => pull[i] * (weight - prior[i]));
  const curvature = weights.map((_, i) => weights.map((_, j) => (i === j ? pull[i] : 0)));
  let loss = slope.reduce((sum, value, i) => sum + (value * (weights[i] - prior[i])) / 2, 0);
  const mean = new Float64Array(size);
  for (const { options, right } of choices) {
    const scores = options.map((features) => dot(weights, features));
    const highest = Math.max(...scores);
    const odds = scores.map((score) => Math.exp(score - highest));
    const total = odds.reduce((sum, value) => sum + value);
    loss += Math.log(total) + highest - scores[right];

    mean.fill(0);
    options.forEach((features, option) => {
      for (let i = 0; i < size; i++) mean[i] += (odds[option] / total) * features[i];
    });
    for (let i = 0; i < size; i++) slope[i] += mean[i] - options[right][i];
    options.forEach((features, option) => {
      for (let i = 0; i < size; i++) {
        const spread = (odds[option] / total) * (features[i] - mean[i]);
        for (let j = 0; j < size; j++) curvature[i][j] += spread * (features[j] - mean[j]);
      }
    });
  }
  return { loss, slope, curvature };
}

function dot(weights: readonly number[], features: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < weights.length; i++) sum += weights[i] * features[i];
  return sum;
}

/** Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix. */
function solve(matrix: readonly number[][], target: readonly number[]): number[] {
  const rows = matrix.map((row, i) => [...row, target[i]]);
  rows.forEach((pivot, i) => {
    for (const row of rows) {
      const factor = row === pivot ? 0 : row[i] / pivot[i];
      for (let j = i; j < row.length; j++) row[j] -= factor * pivot[j];
    }
  });
  return rows.map((row, i) => row[target.length] / row[i]);
}
