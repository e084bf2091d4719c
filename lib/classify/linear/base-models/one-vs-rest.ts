import { range, sharedArray, sharedCopy } from "../../../arrays.js";
import type { Slice } from "../../../parallel/workers.js";
import { Random } from "../../../random.js";
import { isNarrow, MatrixBuilder, rowCount, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import { createVectors, paddedDimensions, setVector, type Vectors } from "../../../sparse/int8-vectors.js";
import { trainSvm } from "../../training/linear-svm.js";
import type { TrainingContext } from "../../training/trainer.js";
import { type SvmExamples, SvmPrimal } from "./svm-primal.js";

/** A one-vs-rest linear SVM for each class and group: its sparse weights, embedding weights and bias. */
export interface Svms {
  /** Feature × class or group. */
  readonly svmWeights: SparseMatrix;
  readonly svmVectors: Vectors;
  readonly svmBiases: Float32Array;
}

interface Problem extends Omit<SvmExamples, "squaredNorms"> {
  /** Both are class or group × example. `members` has each one's positives. */
  readonly members: SparseMatrix;
  readonly hardNegatives: SparseMatrix;
  readonly cost: number;
}

/** Each column's dense weights and bias are written in place. */
interface SvmInput extends Problem, SvmExamples, Omit<Svms, "svmWeights">, Slice {
  /** The columns, in the order that slices take them. */
  readonly order: Uint32Array;
}

/** Drawn uniformly from all the examples, on top of the hard negatives. */
const SAMPLED_NEGATIVES = 20;
/** Loose, for speed: the weights are pruned more coarsely than this anyway. */
const TOLERANCE = 0.05;
/** Smaller weights are dropped at once, to save memory: they lie far under the cutoffs of ../merge-rows.ts. */
const MIN_NARROW_WEIGHT = 0.015;
const MIN_WIDE_WEIGHT = 0.05;

/** Trains the SVMs of a slice of the columns, and returns a row of sparse weights for each. */
export function trainColumns(input: SvmInput): SparseMatrix {
  const { members, hardNegatives, order, documents } = input;
  const primal = new SvmPrimal(input);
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
    for (let at = hardNegatives.offsets[column]; at < hardNegatives.offsets[column + 1]; at++)
      include(hardNegatives.columns[at]);
    const random = new Random(column);
    for (let i = 0; i < SAMPLED_NEGATIVES; i++) include(random.below(lastColumn.length));

    trainSvm(primal, examples, positives, { cost: input.cost, tolerance: TOLERANCE }, column);
    setVector(input.svmVectors, column, primal.dense);
    input.svmBiases[column] = primal.bias;
    primal.drainInto(builder, isNarrow(order.length) ? MIN_NARROW_WEIGHT : MIN_WIDE_WEIGHT);
  }
  return builder.finish(input.featureMap.columnCount);
}

const BATCHES = 16;
const ROUND_ROBIN_COLUMNS = 256;

/**
 * Orders the columns as `BATCHES` runs of equal work. Adjacent classes share hard negatives, so they stay together for
 * the cache's sake. The last columns are groups, which cost far more, so they go round-robin.
 */
function trainingOrder(count: number): Uint32Array {
  const batchOf = (column: number): number =>
    (count - column <= ROUND_ROBIN_COLUMNS ? column : Math.floor((column * BATCHES) / count)) % BATCHES;
  return sharedCopy(Uint32Array.from(range(count).sort((left, right) => batchOf(left) - batchOf(right))));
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
    squaredNorms: sharedArray(Float32Array, rowCount(problem.documents)),
  };
  const svmWeights = transpose(
    ...(await workers.overSlices(trainColumns, input, count, (done) => onProgress("training", done))),
  );
  for (let at = 0; at < svmWeights.columns.length; at++)
    svmWeights.columns[at] = order[svmWeights.columns[at]];
  return { svmWeights, ...dense };
}
