import { Accumulator } from "../../../sparse/accumulator.js";
import type { MatrixBuilder, SparseMatrix } from "../../../sparse/csr.js";
import { addVector, dotVector, type Vectors } from "../../../sparse/int8-vectors.js";
import type { LinearSpace } from "../../training/linear-svm.js";

export interface SvmExamples {
  readonly documents: SparseMatrix;
  readonly parts: SparseMatrix;
  readonly dimensions: number;
  readonly embeddings: Vectors;
  /** Each example's squared length, filled in when first needed. */
  readonly squares: Float32Array;
}

const DENSE_WEIGHT = 0.6;
const CONSTANT = 0.3;
/** A column sees few of the examples that are not its own, so it starts by rejecting everything. */
const INITIAL_BIAS = -1;
const MAX_CACHED_ROWS = 400_000;

/** The weights of one SVM over a document times `parts`, its dense vector and a constant. */
export class FeatureSpace implements LinearSpace {
  readonly sparse: Float32Array;
  readonly dense: Float32Array;
  bias = INITIAL_BIAS;
  private readonly sum: Accumulator;
  /** The rows whose parts have a weight. */
  private readonly addedRows: Uint32Array;
  private readonly isAdded: Uint8Array;
  private addedCount = 0;
  private readonly touched = new Float64Array(1);

  constructor(private readonly input: SvmExamples) {
    this.sparse = new Float32Array(input.parts.columnCount);
    this.dense = new Float32Array(input.dimensions);
    this.addedRows = new Uint32Array(input.parts.columnCount + 1);
    this.isAdded = new Uint8Array(input.parts.columnCount);
    this.sum = new Accumulator(input.parts.columnCount);
  }

  score(example: number): number {
    const { documents, parts, embeddings } = this.input;
    if (this.sparse.length > MAX_CACHED_ROWS) this.warm(example);
    return (
      this.bias +
      dotVector(this.dense, embeddings, example) +
      dotParts(documents, example, parts, this.sparse)
    );
  }

  add(example: number, step: number): void {
    const { documents, parts, embeddings } = this.input;
    const { offsets, columns, values } = parts;
    const { sparse, addedRows, isAdded } = this;
    for (let at = documents.offsets[example], end = documents.offsets[example + 1]; at < end; at++) {
      const row = documents.columns[at];
      const weight = step * documents.values[at];
      addedRows[this.addedCount] = row;
      this.addedCount += 1 - isAdded[row];
      isAdded[row] = 1;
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

  /** Touches what `dotParts` will read. With no branch between them, the cache misses overlap. */
  private warm(example: number): void {
    const { documents, parts } = this.input;
    for (let at = documents.offsets[example], end = documents.offsets[example + 1]; at < end; at++) {
      const row = documents.columns[at];
      this.touched[0] +=
        parts.columns[parts.offsets[row]] + parts.values[parts.offsets[row]] + this.sparse[row];
    }
  }

  /** Ends a row of `builder` with the sparse weights above `least`, and starts afresh. */
  drainInto(builder: MatrixBuilder, least: number): void {
    const { offsets, columns } = this.input.parts;
    const { sparse } = this;
    for (let i = 0; i < this.addedCount; i++) {
      const row = this.addedRows[i];
      this.isAdded[row] = 0;
      for (let part = offsets[row], last = offsets[row + 1]; part < last; part++) {
        if (Math.abs(sparse[columns[part]]) > least) builder.add(columns[part], sparse[columns[part]]);
        sparse[columns[part]] = 0;
      }
    }
    this.addedCount = 0;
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
