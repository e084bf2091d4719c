import { Random } from "../../random.js";

/** Examples in some feature space, and the weights being learnt on it. */
export interface LinearSpace {
  /** The weights times an example. */
  score(example: number): number;
  /** Adds `step` times an example to the weights. */
  add(example: number, step: number): void;
  /** An example's squared length. */
  square(example: number): number;
}

const EPOCHS = 6;
/** So many examples settle the weights in half the passes. */
const PLENTY = 80_000;

export interface SvmSettings {
  /** The usual C. */
  readonly cost: number;
  /** An example this near its optimum is left as it is, and from the second epoch on, for good. */
  readonly tolerance: number;
}

/**
 * Trains an SVM with squared hinge loss by dual coordinate descent (Hsieh et al., 2008), starting from the
 * zero weights in `space`. The first `positives` of the examples are those to accept.
 */
export function trainSvm(
  space: LinearSpace,
  examples: ArrayLike<number>,
  positives: number,
  { cost, tolerance }: SvmSettings,
  seed: number,
): void {
  const random = new Random(seed);
  const diagonal = 0.5 / cost;
  const duals = new Float32Array(examples.length);
  const active = new Uint32Array(examples.length).map((_, i) => i);
  let count = active.length;
  for (let epoch = 0; epoch < (examples.length > PLENTY ? EPOCHS / 2 : EPOCHS); epoch++) {
    random.shuffle(active, count);
    let kept = 0;
    for (let turn = 0; turn < count; turn++) {
      const i = active[turn];
      const sign = i < positives ? 1 : -1;
      const slope = sign * space.score(examples[i]) - 1 + diagonal * duals[i];
      const isOptimal = duals[i] === 0 ? slope > -tolerance : Math.abs(slope) < tolerance;
      if (epoch === 0 || !isOptimal) active[kept++] = i;
      if (isOptimal) continue;
      const dual = Math.max(0, duals[i] - slope / (space.square(examples[i]) + diagonal));
      space.add(examples[i], sign * (dual - duals[i]));
      duals[i] = dual;
    }
    count = kept;
  }
}
