// Sums of linear models over one set of features and columns, for models that are put together without stacking.
import { sharedArray, sharedCopy } from "../../arrays.js";
import { Accumulator } from "../../sparse/accumulator.js";
import { MatrixBuilder, rowCount, type SparseMatrix } from "../../sparse/csr.js";
import {
  addVector,
  createVectors,
  dotVector,
  norm,
  paddedDimensions,
  setVector,
  sumVectors,
  type Vectors,
} from "../../sparse/int8-vectors.js";
import { type Columns, groupsForEngine } from "./classes-and-groups.js";
import type { Features } from "./features/features.js";
import type { UnpackedModel } from "./merge-base-models.js";

/** Some of a linear model's terms: row × column weights, and a vector and a bias for each class. */
export interface LinearPart {
  readonly rows?: SparseMatrix;
  readonly vectors?: Vectors;
  readonly biases?: ArrayLike<number>;
  /** Multiplies them all. Default 1. */
  readonly weight?: number;
}

/** Adds to a builder the entries of one row that are kept. */
export type Pruning = (builder: MatrixBuilder, sum: Accumulator, row: number) => void;

export function asPart({ rows, reranking }: UnpackedModel): LinearPart {
  return { rows, vectors: reranking.columnVectors, biases: reranking.biases };
}

/** The sum of the parts. Given `only`, it has just the rows that those documents read. */
export function sumOfParts(
  parts: readonly LinearPart[],
  columns: Columns,
  features: Features,
  prune: Pruning,
  only?: SparseMatrix,
): UnpackedModel {
  const classes = columns.nodes.length;
  const dimensions = paddedDimensions(features.dimensions);
  const columnVectors = createVectors(classes, dimensions);
  const biases = sharedArray(Float32Array, classes);
  const dense = new Float32Array(features.dimensions);
  for (let column = 0; column < classes; column++) {
    dense.fill(0);
    for (const { vectors, biases: own, weight = 1 } of parts) {
      if (vectors) addVector(dense, vectors, column, weight);
      if (own) biases[column] += weight * own[column];
    }
    setVector(columnVectors, column, dense);
  }

  // The extra column is the empty group.
  const sum = new Accumulator(columns.count + 1);
  const builder = new MatrixBuilder();
  const isWanted = new Uint8Array(rowCount(features.featureMap)).fill(+!only);
  for (const row of only?.columns ?? []) isWanted[row] = 1;
  for (let row = 0; row < isWanted.length; row++) {
    if (isWanted[row]) {
      for (const { rows, weight = 1 } of parts) if (rows) sum.addRow(rows, row, weight);
      prune(builder, sum, row);
      sum.clear();
    }
    builder.endRow();
  }
  const groups = groupsForEngine(columns);
  return {
    nodes: columns.nodes,
    rows: builder.finish(columns.count + 1),
    reranking: { dimensions, rowVectors: features.rowVectors, columnVectors, biases, groups },
  };
}

/** The matrix with each column multiplied by its factor. */
export function scaleColumns(matrix: SparseMatrix, factors: ArrayLike<number>): SparseMatrix {
  const values = sharedCopy(matrix.values);
  for (let at = 0; at < values.length; at++) values[at] *= factors[matrix.columns[at]];
  return { ...matrix, values };
}

/** One document's embedding, at unit length, or zeros if none of its words has a vector. */
export function embeddingOf(
  { reranking }: UnpackedModel,
  documents: SparseMatrix,
  document: number,
): Float32Array {
  const { offsets, columns, values } = documents;
  const embedding = new Float32Array(reranking.dimensions);
  sumVectors(embedding, reranking.rowVectors, columns, values, offsets[document], offsets[document + 1]);
  const length = norm(embedding) || 1;
  return embedding.map((value) => value / length);
}

/** A function that gives a document's logits for some classes, as the engine would but for rounding. */
export function logitsUnder(
  model: UnpackedModel,
  documents: SparseMatrix,
): (document: number, classes: readonly number[]) => number[] {
  const { columnVectors, biases, groups } = model.reranking;
  const sparse = new Accumulator(model.rows.columnCount);
  return (document, classes) => {
    sparse.clear();
    for (let at = documents.offsets[document]; at < documents.offsets[document + 1]; at++)
      sparse.addRow(model.rows, documents.columns[at], documents.values[at]);
    const embedding = embeddingOf(model, documents, document);
    const ofGroup = (at: number): number => sparse.sums[biases.length + groups[at]];
    return classes.map((column) => {
      const grouped = ofGroup(2 * column) + ofGroup(2 * column + 1);
      return sparse.sums[column] + grouped + biases[column] + dotVector(embedding, columnVectors, column);
    });
  };
}
