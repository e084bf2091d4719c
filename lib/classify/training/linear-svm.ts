import { Random } from "../../random.js";

/** An SVM's primal weights w, with the operations on an example x that the solver needs. */
export interface PrimalWeights {
  /** w · x */
  score(example: number): number;
  /** w += step · x */
  add(example: number, step: number): void;
  /** x · x */
  squaredNorm(example: number): number;
}

const EPOCHS = 6;
/** With more examples than this, half as many epochs are run. */
const MANY_EXAMPLES = 80_000;

export interface SvmSettings {
  /** The usual C. */
  readonly cost: number;
  /** An example whose projected gradient is within this is skipped, and after the first epoch dropped (shrinking). */
  readonly tolerance: number;
  /** Each example's factor on C. Default 1. */
  readonly exampleWeights?: ArrayLike<number>;
}

/**
 * Trains an SVM with squared hinge loss by dual coordinate descent (Hsieh et al., 2008), as LIBLINEAR's `-s 1`
 * does. The L2 penalty is centred on the weights that `primal` starts with. The positive examples come first.
 */
export function trainSvm(
  primal: PrimalWeights,
  examples: ArrayLike<number>,
  positives: number,
  { cost, tolerance, exampleWeights }: SvmSettings,
  seed: number,
): void {
  const random = new Random(seed);
  const duals = new Float32Array(examples.length);
  const active = new Uint32Array(examples.length).map((_, i) => i);
  let count = active.length;
  for (let epoch = 0; epoch < (examples.length > MANY_EXAMPLES ? EPOCHS / 2 : EPOCHS); epoch++) {
    random.shuffle(active, count);
    let kept = 0;
    for (let turn = 0; turn < count; turn++) {
      const i = active[turn];
      const sign = i < positives ? 1 : -1;
      const diagonal = 0.5 / (exampleWeights ? cost * exampleWeights[examples[i]] : cost);
      const gradient = sign * primal.score(examples[i]) - 1 + diagonal * duals[i];
      const isOptimal = duals[i] === 0 ? gradient > -tolerance : Math.abs(gradient) < tolerance;
      if (epoch === 0 || !isOptimal) active[kept++] = i;
      if (isOptimal) continue;
      const dual = Math.max(0, duals[i] - gradient / (primal.squaredNorm(examples[i]) + diagonal));
      primal.add(examples[i], sign * (dual - duals[i]));
      duals[i] = dual;
    }
    count = kept;
  }
}
