// The inner loops of the TypeScript engine, twins of native/kernels/scalar.cc. Math.fround makes them round
// as C++ floats do, and lets V8 use single-precision instructions.
const { fround } = Math;

export const LANES = 64;

// One function for each type of row keeps every array access monomorphic.
export function addFloats(
  sums: Float32Array,
  values: Float32Array,
  start: number,
  size: number,
  weight: number,
): void {
  for (let i = 0; i < size; i++) sums[i] += fround(weight * values[start + i]);
}

export function addShorts(
  sums: Float32Array,
  values: Int16Array,
  start: number,
  size: number,
  weight: number,
): void {
  for (let i = 0, at = start; i < size; i += 4, at += 4) {
    sums[i] += fround(weight * values[at]);
    sums[i + 1] += fround(weight * values[at + 1]);
    sums[i + 2] += fround(weight * values[at + 2]);
    sums[i + 3] += fround(weight * values[at + 3]);
  }
}

/** `words` holds four signed bytes each: one load and three shifts beat four checked loads. */
export function addBytes(
  sums: Float32Array,
  words: Int32Array,
  start: number,
  size: number,
  weight: number,
): void {
  for (let i = 0, d = 0; i < size; i++, d += 4) {
    const word = words[start + i];
    if (word === 0) continue;
    sums[d] += fround(weight * ((word << 24) >> 24));
    sums[d + 1] += fround(weight * ((word << 16) >> 24));
    sums[d + 2] += fround(weight * ((word << 8) >> 24));
    sums[d + 3] += fround(weight * (word >> 24));
  }
}

/** The dot product of `query` with `size` words of four signed bytes each. */
export function dotBytes(query: Int32Array, words: Int32Array, start: number, size: number): number {
  let dot = 0;
  for (let i = 0, d = 0; i < size; i++, d += 4) {
    const word = words[start + i];
    const low = Math.imul((word << 24) >> 24, query[d]) + Math.imul((word << 16) >> 24, query[d + 1]);
    const high = Math.imul((word << 8) >> 24, query[d + 2]) + Math.imul(word >> 24, query[d + 3]);
    dot = (dot + low + high) | 0;
  }
  return dot;
}

/** Sets `maxima[j]` to the largest of 0 and every `scores[i]` with `i % lanes === j`. */
export function laneMaxima(scores: Float32Array, size: number, maxima: Float32Array, lanes: number): void {
  maxima.fill(0);
  for (let i = 0; i < size; i++) if (scores[i] > maxima[i & (lanes - 1)]) maxima[i & (lanes - 1)] = scores[i];
}

export function largestMagnitude(values: Float32Array, start: number, end: number): number {
  let largest = 0;
  for (let i = start; i < end; i++) if (Math.abs(values[i]) > largest) largest = Math.abs(values[i]);
  return largest;
}

export function wordsOf(cells: Int8Array): Int32Array {
  return new Int32Array(cells.buffer, cells.byteOffset, cells.length / 4);
}
