import { sharedArray, sharedCopy } from "../arrays.js";

/**
 * A batch of sparse queries in CSR form: query `i` has the (row, weight) entries from `offsets[i]` up to
 * `offsets[i + 1]`, and the unfinished one those from `start` to `size`. The arrays are replaced as they grow.
 */
export class Queries {
  count = 0;
  size = 0;
  offsets: Uint32Array = sharedArray(Uint32Array, 64);
  // Small, so that the first batch grows them. If they first grew in optimised code, V8 would compile it again.
  rows: Uint32Array = sharedArray(Uint32Array, 16);
  weights: Float32Array = sharedArray(Float32Array, 16);

  get start(): number {
    return this.offsets[this.count];
  }

  clear(): void {
    this.count = 0;
    this.size = 0;
  }

  /** Makes room for `extra` more entries, for callers that write the arrays themselves. */
  reserve(extra: number): void {
    if (this.size + extra <= this.rows.length) return;
    this.rows = sharedCopy(this.rows, 2 * (this.size + extra));
    this.weights = sharedCopy(this.weights, this.rows.length);
  }

  add(row: number, weight: number): void {
    this.reserve(1);
    this.rows[this.size] = row;
    this.weights[this.size++] = weight;
  }

  /** Maps the entries of the first query. */
  map<T>(change: (row: number, weight: number) => T): T[] {
    const changed: T[] = [];
    for (let at = 0; at < this.offsets[1]; at++) changed.push(change(this.rows[at], this.weights[at]));
    return changed;
  }

  endQuery(): void {
    if (this.count + 1 === this.offsets.length)
      this.offsets = sharedCopy(this.offsets, 2 * this.offsets.length);
    this.offsets[++this.count] = this.size;
  }
}
