import { Accumulator } from "../../engine/accumulator.js";
import { MatrixBuilder, rowCount, type SparseMatrix } from "../../engine/matrix.js";
import { addVector, dotVector, setVector, type Vectors } from "../../engine/vectors.js";
import { Random } from "../../random.js";
import type { Slice, Task } from "../../workers.js";
import { type LinearSpace, trainSvm } from "../linear-svm.js";

/** The examples, as the SVMs see them: `documents` times `parts`, a dense vector and a constant. */
export interface SvmExamples {
  readonly documents: SparseMatrix;
  readonly parts: SparseMatrix;
  readonly dimensions: number;
  readonly embeddings: Vectors;
}

interface SvmInput extends SvmExamples {
  /** Column × its own examples, and column × the examples that could be taken for its own. */
  readonly members: SparseMatrix;
  readonly rivals: SparseMatrix;
  /** The columns to train, in the order that slices take them. */
  readonly order: Uint32Array;
  readonly cost: number;
  /** Each example's squared length, filled in when first needed. */
  readonly squares: Float32Array;
  /** Each column's dense weights and bias are written here. */
  readonly vectors: Vectors;
  readonly biases: Float32Array;
}

const DENSE_WEIGHT = 0.6;
const CONSTANT = 0.3;
/** A column sees few of the examples that are not its own, so it starts by rejecting everything. */
const INITIAL_BIAS = -1;
const RANDOM_RIVALS = 20;
const LEAST_WEIGHT = 0.01;

class Space implements LinearSpace {
  readonly sparse: Float32Array;
  readonly dense: Float32Array;
  bias = INITIAL_BIAS;
  private readonly sum: Accumulator;
  private readonly lastDrain: Uint32Array;
  private drains = 0;

  constructor(private readonly input: SvmInput) {
    this.sparse = new Float32Array(input.parts.columnCount);
    this.dense = new Float32Array(input.dimensions);
    this.lastDrain = new Uint32Array(input.parts.columnCount);
    this.sum = new Accumulator(input.parts.columnCount);
  }

  score(example: number): number {
    const { documents, parts, embeddings } = this.input;
    return (
      this.bias +
      dotVector(this.dense, embeddings, example) +
      dotParts(documents, example, parts, this.sparse)
    );
  }

  add(example: number, step: number): void {
    const { documents, parts, embeddings } = this.input;
    const { offsets, columns, values } = parts;
    const { sparse } = this;
    for (let at = documents.offsets[example], end = documents.offsets[example + 1]; at < end; at++) {
      const row = documents.columns[at];
      const weight = step * documents.values[at];
      for (let part = offsets[row], last = offsets[row + 1]; part < last; part++)
        sparse[columns[part]] += weight * values[part];
    }
    addVector(this.dense, embeddings, example, step * DENSE_WEIGHT ** 2);
    this.bias += step * CONSTANT ** 2;
  }

  square(example: number): number {
    const { documents, parts, squares } = this.input;
    if (squares[example] === 0) {
      for (let at = documents.offsets[example]; at < documents.offsets[example + 1]; at++)
        this.sum.addRow(parts, documents.columns[at], documents.values[at]);
      squares[example] = this.sum.norm() ** 2 + DENSE_WEIGHT ** 2 + CONSTANT ** 2;
      this.sum.clear();
    }
    return squares[example];
  }

  /** Ends a row of `builder` with the sparse weights, which the given examples gave, and starts afresh. */
  drainInto(builder: MatrixBuilder, examples: Iterable<number>): void {
    const { documents, parts } = this.input;
    const { offsets, columns } = parts;
    const { sparse, lastDrain } = this;
    const drain = ++this.drains;
    for (const example of examples) {
      for (let at = documents.offsets[example], end = documents.offsets[example + 1]; at < end; at++) {
        const row = documents.columns[at];
        if (lastDrain[row] === drain) continue;
        lastDrain[row] = drain;
        for (let part = offsets[row], last = offsets[row + 1]; part < last; part++) {
          if (Math.abs(sparse[columns[part]]) > LEAST_WEIGHT)
            builder.add(columns[part], sparse[columns[part]]);
          sparse[columns[part]] = 0;
        }
      }
    }
    builder.endRow();
    this.dense.fill(0);
    this.bias = INITIAL_BIAS;
  }
}

/** A document, with each row replaced by its parts, times dense weights. */
function dotParts(
  documents: SparseMatrix,
  document: number,
  parts: SparseMatrix,
  weights: Float32Array,
): number {
  const { offsets, columns, values } = parts;
  let dot = 0;
  for (let at = documents.offsets[document], end = documents.offsets[document + 1]; at < end; at++) {
    const row = documents.columns[at];
    let sum = 0;
    for (let part = offsets[row], last = offsets[row + 1]; part < last; part++)
      sum += weights[columns[part]] * values[part];
    dot += sum * documents.values[at];
  }
  return dot;
}

/** Trains each column against its rivals, and returns a row of sparse weights for each. */
export function trainColumns(input: SvmInput & Slice): SparseMatrix {
  const { members, rivals, order, documents } = input;
  const space = new Space(input);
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

    trainSvm(space, examples, positives, input.cost, column);
    setVector(input.vectors, column, space.dense);
    input.biases[column] = space.bias;
    space.drainInto(builder, examples);
  }
  return builder.finish(input.parts.columnCount);
}

export const TRAIN_COLUMNS: Task<SvmInput & Slice, SparseMatrix> = {
  module: "classify/auto/svms.js",
  run: trainColumns,
};
