// Fits a model's constants by maximum likelihood, in Gauss-Newton fashion: the logits are linearised in the constants
// by finite differences through the library's own code, the linear problem is solved, and that is repeated.
import { range, sumOf } from "../../dist/arrays.js";
import { logitsUnder } from "../../dist/classify/linear/linear-parts.js";
import type { UnpackedModel } from "../../dist/classify/linear/merge-base-models.js";
import type { SparseMatrix } from "../../dist/sparse/csr.js";
import { topKBy } from "../../dist/sparse/top-k.js";
import { inTurn } from "./data.ts";
import { minimise } from "./lbfgs.ts";
import { type Constant, withValues } from "./optimise.ts";

export interface Task {
  /** The model under the constants as they now are, and the documents as it sees them. */
  assemble(): Promise<{ model: UnpackedModel; documents: SparseMatrix }>;
  readonly weights: readonly number[];
  /** Whether a class is in a document's true top-level category, and whether it is the true one. Both count alike. */
  isRight(document: number, column: number): readonly [boolean, boolean];
}

/** Constants that are added to some classes' logits, under an L2 penalty. */
export interface Biases {
  readonly constants: readonly Constant[];
  /** For each class, the indexes of its constants. */
  readonly ofClasses: readonly (readonly number[])[];
  readonly penalty: number;
}

interface Sample {
  readonly weight: number;
  readonly classes: readonly number[];
  readonly right: readonly (readonly [boolean, boolean])[];
  readonly logits: readonly number[];
  /** Class × constant: what one `stepOf` the constant adds to the logit. */
  readonly slopes: Float32Array;
}

const CANDIDATES = 48;
/** Keeps a hopeless or mislabelled document from counting without bound. */
const FLOOR = 1e-3;
/** On the square of a constant's change in steps, since the linearisation holds only nearby. */
const DAMPING = 0.5;

/** Large, to step over the jumps that pruning makes. */
const stepOf = ({ owner, key }: Constant): number => 0.15 * Math.abs(owner[key]) + 0.05;

async function linearise(task: Task, constants: readonly Constant[]): Promise<Sample[]> {
  const { model, documents } = await task.assemble();
  const logitsOf = logitsUnder(model, documents);
  const every = range(model.nodes.length);
  const samples = task.weights.map((weight, document) => {
    const all = logitsOf(document, every);
    const best = (columns: number[], count: number) => topKBy(columns, (column) => all[column], count);
    const truths = every.filter((column) => task.isRight(document, column)[1]);
    const classes = [...new Set([...best(every, CANDIDATES), ...best(truths, 4)])];
    const right = classes.map((column) => task.isRight(document, column));
    const slopes = new Float32Array(classes.length * constants.length);
    return { weight, classes, right, logits: classes.map((column) => all[column]), slopes };
  });
  for (const [i, constant] of constants.entries()) {
    const moved = await withValues(
      [constant],
      [constant.owner[constant.key] + stepOf(constant)],
      task.assemble,
    );
    const movedLogitsOf = logitsUnder(moved.model, moved.documents);
    for (const [document, { classes, logits, slopes }] of samples.entries())
      for (const [at, logit] of movedLogitsOf(document, classes).entries())
        slopes[at * constants.length + i] = logit - logits[at];
  }
  return samples;
}

/** The loss at `point`, which has each constant's change in steps and then each bias's change. */
function lossAt(point: readonly number[], samples: readonly Sample[], count: number, biases?: Biases) {
  const gradient = point.map((change, i) => {
    const bias = biases?.constants[i - count];
    return bias ? biases.penalty * (bias.owner[bias.key] + change) : DAMPING * change;
  });
  let loss =
    sumOf(
      [...gradient.entries()],
      ([i, value]) => value ** 2 / (i < count ? DAMPING : (biases?.penalty ?? 1)),
    ) / 2;
  const shifts = biases?.ofClasses.map((own) => sumOf(own, (bias) => point[count + bias]));
  for (const { weight, classes, right, logits, slopes } of samples) {
    const moved = logits.map((logit, at) => {
      let sum = logit + (shifts?.[classes[at]] ?? 0);
      for (let i = 0; i < count; i++) sum += point[i] * slopes[at * count + i];
      return sum;
    });
    const top = Math.max(...moved);
    const odds = moved.map((logit) => Math.exp(logit - top));
    const total = sumOf(odds, (value) => value);
    const masses = [0, 1].map(
      (level) => odds.reduce((sum, value, at) => sum + value * +right[at][level], 0) / total,
    );
    loss -= (weight * (Math.log(masses[0] + FLOOR) + Math.log(masses[1] + FLOOR))) / 2;
    for (const [at, value] of odds.entries()) {
      const errorAt = (level: number): number =>
        (masses[level] - +right[at][level]) / (masses[level] + FLOOR);
      const error = (weight * (value / total) * (errorAt(0) + errorAt(1))) / 2;
      for (let i = 0; i < count; i++) gradient[i] += error * slopes[at * count + i];
      for (const bias of biases?.ofClasses[classes[at]] ?? []) gradient[count + bias] += error;
    }
  }
  return { loss, gradient };
}

/** Sets the constants and the biases in place. */
export async function maximiseLikelihood(
  tasks: readonly Task[],
  constants: readonly Constant[],
  rounds: number,
  biases?: Biases,
): Promise<void> {
  const all = [...constants, ...(biases?.constants ?? [])];
  for (let round = 0; round < rounds; round++) {
    const samples = (await inTurn(tasks, (task) => linearise(task, constants))).flat();
    const objective = (point: readonly number[]) => lossAt(point, samples, constants.length, biases);
    const changes = minimise(objective, all.length, 80);
    const [before, after] = [all.map(() => 0), changes].map(
      (point) => objective(point).loss / sumOf(samples, ({ weight }) => weight),
    );
    console.error(`loss ${before.toFixed(4)} → ${after.toFixed(4)}`);
    for (const [i, constant] of all.entries())
      constant.owner[constant.key] += changes[i] * (i < constants.length ? stepOf(constant) : 1);
  }
}
