import { range, sumOf } from "../../arrays.js";
import { Random } from "../../random.js";
import type { Example, Residual } from "./residual.js";

const EPOCHS = 15;
const STEP = 0.1;

export function softmax(logits: readonly number[]): { probabilities: number[]; logSum: number } {
  const top = Math.max(...logits);
  const odds = logits.map((logit) => Math.exp(logit - top));
  const total = sumOf(odds, (value) => value);
  return { probabilities: odds.map((value) => value / total), logSum: top + Math.log(total) };
}

/** Softmax regression by damped dual coordinate ascent: each dual variable moves towards label − probability. */
export function fitSoftmax(residual: Residual, examples: readonly Example[], offsetShare: number): void {
  const duals = examples.map(({ classes }) => classes.map(() => 0));
  const random = new Random(0);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const at of random.shuffle(range(examples.length))) {
      const { offsets, rightCount } = examples[at];
      const logits = residual.logits(at).map((logit, i) => logit + offsetShare * offsets[i]);
      // Any of the labels will do, so the target is the model's own distribution over them.
      const targets = softmax(logits.slice(0, rightCount)).probabilities;
      const steps = softmax(logits).probabilities.map((probability, i) => {
        const step = STEP * ((targets[i] ?? 0) - probability - duals[at][i]);
        duals[at][i] += step;
        return step;
      });
      residual.update(at, steps);
    }
  }
}
