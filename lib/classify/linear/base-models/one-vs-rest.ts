import { range, sharedArray, sharedCopy } from "../../../arrays.js";
import type { Slice } from "../../../parallel/workers.js";
import { Random } from "../../../random.js";
import { isNarrow, MatrixBuilder, rowCount, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import { createVectors, paddedDimensions, setVector, type Vectors } from "../../../sparse/int8-vectors.js";
import { trainSvm } from "../../training/linear-svm.js";
import type { TrainingContext } from "../../training/trainer.js";
import { FeatureSpace, type SvmExamples } from "./feature-space.js";

/** An SVM for each column. */
export interface Svms {
  /** Row × column. */
  readonly svmWeights: SparseMatrix;
  readonly svmVectors: Vectors;
  readonly svmBiases: Float32Array;
}

interface Problem extends Omit<SvmExamples, "squares"> {
  /** Column × its own examples, and column × the examples that could be taken for its own. */
  readonly members: SparseMatrix;
  readonly rivals: SparseMatrix;
  readonly cost: number;
}

/** Each column's dense weights and bias are written in place. */
interface SvmInput extends Problem, SvmExamples, Omit<Svms, "svmWeights">, Slice {
  /** The columns, in the order that slices take them. */
  readonly order: Uint32Array;
}

const RANDOM_RIVALS = 20;
/** Loose, for speed: the weights are pruned more coarsely than this anyway. */
const TOLERANCE = 0.05;
const STRETCHES = 16;
const MAX_DEALT = 256;
/** Smaller weights would not outlast the pruning of rows, which is harsher where there are many columns. */
const MIN_NARROW_WEIGHT = 0.015;
const MIN_WIDE_WEIGHT = 0.05;

/** Trains each column against its rivals, and returns a row of sparse weights for each. */
export function trainColumns(input: SvmInput): SparseMatrix {
  const { members, rivals, order, documents } = input;
  const space = new FeatureSpace(input);
  const builder = new MatrixBuilder();
  const lastColumn = new Int32Array(rowCount(documents)).fill(-1);
  for (const column of order.subarray(input.from, input.to)) {
    const examples: number[] = [];
    const include = (example: number): void => {
      if (lastColumn[example] !== column) examples.push(example);
      lastColumn[example] = column;
    };
    for (let at = members.offsets[column]; at < members.offsets[column + 1]; at++)
      include(members.columns[at]);
    const positives = examples.length;
    for (let at = rivals.offsets[column]; at < rivals.offsets[column + 1]; at++) include(rivals.columns[at]);
    const random = new Random(column);
    for (let i = 0; i < RANDOM_RIVALS; i++) include(random.below(lastColumn.length));

    trainSvm(space, examples, positives, { cost: input.cost, tolerance: TOLERANCE }, column);
    setVector(input.svmVectors, column, space.dense);
    input.svmBiases[column] = space.bias;
    space.drainInto(builder, isNarrow(order.length) ? MIN_NARROW_WEIGHT : MIN_WIDE_WEIGHT);
  }
  return builder.finish(input.parts.columnCount);
}

/** Neighbours have many rivals in common, so they stay together. The groups come last, and are dealt out. */
function trainingOrder(count: number): Uint32Array {
  const stretchOf = (column: number): number =>
    (count - column <= MAX_DEALT ? column : Math.floor((column * STRETCHES) / count)) % STRETCHES;
  return sharedCopy(Uint32Array.from(range(count).sort((left, right) => stretchOf(left) - stretchOf(right))));
}

export async function trainSvms(problem: Problem, { workers, onProgress }: TrainingContext): Promise<Svms> {
  const count = rowCount(problem.members);
  const order = trainingOrder(count);
  const dense = {
    svmVectors: createVectors(count, paddedDimensions(problem.dimensions)),
    svmBiases: sharedArray(Float32Array, count),
  };
  const input = {
    ...problem,
    ...dense,
    order,
    squares: sharedArray(Float32Array, rowCount(problem.documents)),
  };
  const svmWeights = transpose(
    ...(await workers.overSlices(trainColumns, input, count, (done) => onProgress("training", done))),
  );
  for (let at = 0; at < svmWeights.columns.length; at++)
    svmWeights.columns[at] = order[svmWeights.columns[at]];
  return { svmWeights, ...dense };
}
