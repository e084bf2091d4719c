import { roundUp, sharedArray } from "../arrays.js";

/** Dense vectors of one length, quantized to int8: vector `i` is `scales[i]` times its cells. */
export interface Vectors {
  readonly cells: Int8Array;
  readonly scales: Float32Array;
}

export const MAX_DIMENSIONS = 1024;

/** Vectors are padded with zeros to whole cache lines. */
export function paddedDimensions(dimensions: number): number {
  return roundUp(dimensions, 64);
}

export function createVectors(count: number, stride: number): Vectors {
  return { cells: sharedArray(Int8Array, count * stride), scales: sharedArray(Float32Array, count) };
}

function strideOf({ cells, scales }: Vectors): number {
  return cells.length / scales.length;
}

/** Stores `scale` times `values` as vector `index`. */
export function setVector(vectors: Vectors, index: number, values: Float32Array, scale = 1): void {
  let largest = 0;
  for (let d = 0; d < values.length; d++) largest = Math.max(largest, Math.abs(values[d]));
  if (largest === 0) return;
  const start = index * strideOf(vectors);
  const step = 127 / largest;
  for (let d = 0; d < values.length; d++) vectors.cells[start + d] = Math.floor(values[d] * step + 0.5);
  vectors.scales[index] = scale / step;
}

export function setUnitVector(vectors: Vectors, index: number, values: Float32Array): void {
  setVector(vectors, index, values, 1 / norm(values));
}

export function addVector(sums: Float32Array, vectors: Vectors, index: number, weight: number): void {
  const { cells, scales } = vectors;
  const factor = index < scales.length ? weight * scales[index] : 0;
  if (factor === 0) return;
  const start = index * strideOf(vectors);
  for (let d = 0; d < sums.length; d++) sums[d] += factor * cells[start + d];
}

/** Sets `sum` to the sum of the vectors that `indexes` lists from `from` up to `to`, each times its weight. */
export function sumVectors(
  sum: Float32Array,
  vectors: Vectors,
  indexes: Uint32Array,
  weights: Float32Array,
  from: number,
  to: number,
): Float32Array {
  sum.fill(0);
  for (let at = from; at < to; at++) addVector(sum, vectors, indexes[at], weights[at]);
  return sum;
}

export function dotVector(values: Float32Array, vectors: Vectors, index: number): number {
  const { cells, scales } = vectors;
  const start = index * strideOf(vectors);
  // Two sums, so that each addition need not wait for the one before.
  let even = 0;
  let odd = 0;
  let d = 0;
  for (; d + 1 < values.length; d += 2) {
    even += values[d] * cells[start + d];
    odd += values[d + 1] * cells[start + d + 1];
  }
  if (d < values.length) even += values[d] * cells[start + d];
  return (even + odd) * scales[index];
}

/** The length of vector `index`, or 0 if there is none. */
export function lengthOf(vectors: Vectors, index: number): number {
  const { cells, scales } = vectors;
  if (!scales[index]) return 0;
  const stride = strideOf(vectors);
  return scales[index] * norm(cells.subarray(index * stride, (index + 1) * stride));
}

export function concatVectors(first: Vectors, second: Vectors): Vectors {
  const both = createVectors(first.scales.length + second.scales.length, strideOf(first));
  both.cells.set(first.cells);
  both.cells.set(second.cells, first.cells.length);
  both.scales.set([...first.scales, ...second.scales]);
  return both;
}

export function norm(values: Float32Array | Int8Array): number {
  let square = 0;
  for (let d = 0; d < values.length; d++) square += values[d] * values[d];
  return Math.sqrt(square);
}
