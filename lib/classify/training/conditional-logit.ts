/** One sample of a conditional logit: a feature vector for each option, and the index of the right one. */
export interface ChoiceSet {
  readonly options: readonly ArrayLike<number>[];
  readonly right: number;
}

/** A sample of binary logistic regression, which is a choice between a zero vector and the features. */
export function binarySample(features: readonly number[], isPositive: boolean): ChoiceSet {
  return { options: [features.map(() => 0), features], right: +isPositive };
}

const MAX_STEPS = 30;

/**
 * Conditional logit, a softmax regression whose options share one weight vector. Minimises
 * −Σ ln P(right option) + Σ l2Penalty · (weight − prior)² / 2, by Newton's method with a backtracking line search.
 */
export function fitLogit(
  samples: readonly ChoiceSet[],
  prior: readonly number[],
  l2Penalty: readonly number[],
): number[] {
  let weights = [...prior];
  let current = objectiveAt(samples, weights, prior, l2Penalty);
  for (let round = 0; round < MAX_STEPS; round++) {
    const step = solve(current.hessian, current.gradient);
    const from = weights;
    const before = current.loss;
    for (let size = 1; size > 1e-3 && current.loss >= before; size /= 2) {
      const tried = from.map((weight, i) => weight - size * step[i]);
      const next = objectiveAt(samples, tried, prior, l2Penalty);
      if (next.loss < before) [weights, current] = [tried, next];
    }
    if (before - current.loss < 0.01) break;
  }
  return weights;
}

function objectiveAt(
  samples: readonly ChoiceSet[],
  weights: number[],
  prior: readonly number[],
  l2Penalty: readonly number[],
): { loss: number; gradient: number[]; hessian: number[][] } {
  const size = weights.length;
  const gradient = weights.map((weight, i) => l2Penalty[i] * (weight - prior[i]));
  const hessian = weights.map((_, i) => weights.map((_, j) => (i === j ? l2Penalty[i] : 0)));
  let loss = gradient.reduce((sum, value, i) => sum + (value * (weights[i] - prior[i])) / 2, 0);
  const mean = new Float64Array(size);
  for (const { options, right } of samples) {
    const scores = options.map((features) => dot(weights, features));
    const highest = Math.max(...scores);
    const exponentials = scores.map((score) => Math.exp(score - highest));
    const total = exponentials.reduce((sum, value) => sum + value);
    loss += Math.log(total) + highest - scores[right];

    mean.fill(0);
    options.forEach((features, option) => {
      for (let i = 0; i < size; i++) mean[i] += (exponentials[option] / total) * features[i];
    });
    for (let i = 0; i < size; i++) gradient[i] += mean[i] - options[right][i];
    // The Hessian is the covariance of the features under the softmax.
    options.forEach((features, option) => {
      for (let i = 0; i < size; i++) {
        const deviation = (exponentials[option] / total) * (features[i] - mean[i]);
        for (let j = 0; j < size; j++) hessian[i][j] += deviation * (features[j] - mean[j]);
      }
    });
  }
  return { loss, gradient, hessian };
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
