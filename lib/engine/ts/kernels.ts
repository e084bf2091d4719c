// The inner loops of the TypeScript engine, twins of native/kernels/scalar.cc. Math.fround makes them round
// as C++ floats do, and lets V8 use single-precision instructions.
const { fround, imul } = Math;

/** Dense rows and their multipliers. `starts` are offsets into the array that holds the rows, in its elements. */
export class WeightedRows {
  starts: Uint32Array = new Uint32Array(64);
  weights: Float32Array = new Float32Array(64);
  count = 0;

  /** Empties the list, and makes room for `size` rows. */
  reset(size: number): void {
    if (size > this.starts.length) {
      this.starts = new Uint32Array(2 * size);
      this.weights = new Float32Array(2 * size);
    }
    this.count = 0;
  }

  add(start: number, weight: number): void {
    this.starts[this.count] = start;
    this.weights[this.count++] = weight;
  }
}

// One function for each type of row keeps every array access monomorphic. Small integers are read a whole
// word at a time, since one checked load and some shifts beat several checked loads.

export function addFloats(
  sums: Float32Array,
  values: Float32Array,
  { starts, weights, count }: WeightedRows,
  size: number,
): void {
  for (let row = 0; row < count; row++) {
    const weight = weights[row];
    for (let i = 0, at = starts[row]; i < size; i++, at++) sums[i] += fround(weight * values[at]);
  }
}

export function addShorts(
  sums: Float32Array,
  words: Int32Array,
  { starts, weights, count }: WeightedRows,
  size: number,
): void {
  for (let row = 0; row < count; row++) {
    const weight = weights[row];
    for (let i = 0, at = starts[row]; i < size; i += 4, at += 2) {
      const low = words[at];
      const high = words[at + 1];
      // A row is stored dense from as few as 15% non-zeros, so four consecutive zeros are common.
      if ((low | high) === 0) continue;
      sums[i] += fround(weight * ((low << 16) >> 16));
      sums[i + 1] += fround(weight * (low >> 16));
      sums[i + 2] += fround(weight * ((high << 16) >> 16));
      sums[i + 3] += fround(weight * (high >> 16));
    }
  }
}

export function addBytes(
  sums: Float32Array,
  words: Int32Array,
  { starts, weights, count }: WeightedRows,
  size: number,
): void {
  for (let row = 0; row < count; row++) {
    const weight = weights[row];
    for (let i = 0, at = starts[row]; i < size; i += 4, at++) {
      const word = words[at];
      if (word === 0) continue;
      sums[i] += fround(weight * ((word << 24) >> 24));
      sums[i + 1] += fround(weight * ((word << 16) >> 24));
      sums[i + 2] += fround(weight * ((word << 8) >> 24));
      sums[i + 3] += fround(weight * (word >> 24));
    }
  }
}

/** Adding 1.5 * 2^23 to a float rounds it to the nearest integer, ties to even, as the addon does. */
const ROUNDER = 12582912;

/** Scales `values` so that the largest is 127, rounds them, and returns the sum of the results' squares. */
export function quantize(values: Float32Array, rounded: Int32Array): number {
  const step = fround(127 / largestMagnitude(values, 0, values.length));
  let square = 0;
  for (let i = 0; i < values.length; i++) {
    rounded[i] = fround(fround(values[i] * step) + ROUNDER) - ROUNDER;
    square += rounded[i] * rounded[i];
  }
  return square;
}

/** The dot product of `query` with `size` words of four signed bytes each. */
export function dotBytes(query: Int32Array, words: Int32Array, start: number, size: number): number {
  let dot = 0;
  for (let i = 0, d = 0; i < size; i++, d += 4) {
    const word = words[start + i];
    const low = imul((word << 24) >> 24, query[d]) + imul((word << 16) >> 24, query[d + 1]);
    const high = imul((word << 8) >> 24, query[d + 2]) + imul(word >> 24, query[d + 3]);
    dot = (dot + low + high) | 0;
  }
  return dot;
}

export function largestMagnitude(values: Float32Array, start: number, end: number): number {
  let largest = 0;
  for (let i = start; i < end; i++) if (Math.abs(values[i]) > largest) largest = Math.abs(values[i]);
  return largest;
}

export function wordsOf(cells: Int8Array): Int32Array {
  return new Int32Array(cells.buffer, cells.byteOffset, cells.length / 4);
}
