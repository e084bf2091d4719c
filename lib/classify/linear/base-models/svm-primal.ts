import { Accumulator } from "../../../sparse/accumulator.js";
import type { MatrixBuilder, SparseMatrix } from "../../../sparse/csr.js";
import { addVector, dotVector, type Vectors } from "../../../sparse/int8-vectors.js";
import type { PrimalWeights } from "../../training/linear-svm.js";

export interface SvmExamples {
  readonly documents: SparseMatrix;
  /** See `Features`. */
  readonly featureMap: SparseMatrix;
  readonly dimensions: number;
  readonly embeddings: Vectors;
  /** Each example's squared norm, filled in when first needed. */
  readonly squaredNorms: Float32Array;
}

/** The embedding's L2 norm, and the constant feature (LIBLINEAR's `-B`). Refitted by bench/fit/hyperparameters.ts. */
export const SVM_SCALES = { embedding: 0.6, intercept: 0.3 };
/** The bias is regularised towards this and not 0, since an SVM sees only a small sample of its negatives. */
const INITIAL_BIAS = -1;
/** With more rows than this, the weights outgrow the cache and prefetching pays. */
const MAX_CACHED_ROWS = 400_000;

/** One SVM's weights, over the features [document × featureMap, embedding, constant], which are never materialised. */
export class SvmPrimal implements PrimalWeights {
  readonly sparse: Float32Array;
  readonly dense: Float32Array;
  bias = INITIAL_BIAS;
  private readonly sum: Accumulator;
  /** The rows of the examples added so far, so that clearing need not scan every weight. */
  private readonly addedRows: Uint32Array;
  private readonly isAdded: Uint8Array;
  private addedCount = 0;
  private readonly touched = new Float64Array(1);

  constructor(private readonly input: SvmExamples) {
    this.sparse = new Float32Array(input.featureMap.columnCount);
    this.dense = new Float32Array(input.dimensions);
    this.addedRows = new Uint32Array(input.featureMap.columnCount + 1);
    this.isAdded = new Uint8Array(input.featureMap.columnCount);
    this.sum = new Accumulator(input.featureMap.columnCount);
  }

  score(example: number): number {
    const { documents, featureMap, embeddings } = this.input;
    const { offsets, columns, values } = featureMap;
    const { sparse } = this;
    if (sparse.length > MAX_CACHED_ROWS) this.prefetch(example);
    let dot = 0;
    for (let at = documents.offsets[example], end = documents.offsets[example + 1]; at < end; at++) {
      const row = documents.columns[at];
      let sum = 0;
      for (let entry = offsets[row], last = offsets[row + 1]; entry < last; entry++)
        sum += sparse[columns[entry]] * values[entry];
      dot += sum * documents.values[at];
    }
    return this.bias + dotVector(this.dense, embeddings, example) + dot;
  }

  add(example: number, step: number): void {
    const { documents, featureMap, embeddings } = this.input;
    const { offsets, columns, values } = featureMap;
    const { sparse, addedRows, isAdded } = this;
    for (let at = documents.offsets[example], end = documents.offsets[example + 1]; at < end; at++) {
      const row = documents.columns[at];
      const weight = step * documents.values[at];
      addedRows[this.addedCount] = row;
      this.addedCount += 1 - isAdded[row];
      isAdded[row] = 1;
      for (let entry = offsets[row], last = offsets[row + 1]; entry < last; entry++)
        sparse[columns[entry]] += weight * values[entry];
    }
    addVector(this.dense, embeddings, example, step * SVM_SCALES.embedding ** 2);
    this.bias += step * SVM_SCALES.intercept ** 2;
  }

  squaredNorm(example: number): number {
    const { documents, featureMap, squaredNorms } = this.input;
    if (squaredNorms[example] === 0) {
      for (let at = documents.offsets[example]; at < documents.offsets[example + 1]; at++)
        this.sum.addRow(featureMap, documents.columns[at], documents.values[at]);
      squaredNorms[example] = this.sum.norm() ** 2 + SVM_SCALES.embedding ** 2 + SVM_SCALES.intercept ** 2;
      this.sum.clear();
    }
    return squaredNorms[example];
  }

  /** Reads what `score` is about to, in a loop with no dependent branch, so that the cache misses overlap. */
  private prefetch(example: number): void {
    const { documents, featureMap } = this.input;
    for (let at = documents.offsets[example], end = documents.offsets[example + 1]; at < end; at++) {
      const row = documents.columns[at];
      this.touched[0] +=
        featureMap.columns[featureMap.offsets[row]] +
        featureMap.values[featureMap.offsets[row]] +
        this.sparse[row];
    }
  }

  /** Ends a row of `builder` with the sparse weights above `minWeight`, and starts afresh. */
  drainInto(builder: MatrixBuilder, minWeight: number): void {
    const { offsets, columns } = this.input.featureMap;
    const { sparse } = this;
    for (let i = 0; i < this.addedCount; i++) {
      const row = this.addedRows[i];
      this.isAdded[row] = 0;
      for (let entry = offsets[row], last = offsets[row + 1]; entry < last; entry++) {
        if (Math.abs(sparse[columns[entry]]) > minWeight) builder.add(columns[entry], sparse[columns[entry]]);
        sparse[columns[entry]] = 0;
      }
    }
    this.addedCount = 0;
    builder.endRow();
    this.dense.fill(0);
    this.bias = INITIAL_BIAS;
  }
}
