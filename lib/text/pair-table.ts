import { sharedArray } from "../arrays.js";

export const ABSENT = -1;
const STRIDE = 3;
const MAX_LOAD = 0.6;

/**
 * A hash table from a pair of 32-bit keys to a 32-bit value, in one typed array that a model file holds as
 * it is. A slot is the two keys and the value plus one, so zeroed memory is an empty table.
 */
export class PairTable {
  slots: Int32Array;
  /** How many pairs `set` has added. */
  size = 0;
  /** What `prefetch` read. It is stored only so that the compiler keeps the loads. */
  touched = 0;
  /** Maps a 32-bit hash to a slot. For a power of two of slots, that takes its high bits. */
  private scale: number;

  constructor(slots: Int32Array = sharedArray(Int32Array, STRIDE * 16)) {
    this.slots = slots;
    this.scale = slots.length / STRIDE / 2 ** 32;
  }

  static withRoom(size: number): PairTable {
    return new PairTable(sharedArray(Int32Array, STRIDE * 2 ** Math.ceil(Math.log2(2 + size / MAX_LOAD))));
  }

  /** Whether the slots have a valid size, values in a range, and enough empty ones for every probe to end. */
  static isSound(slots: Int32Array, min: number, bound: number): boolean {
    const capacity = slots.length / STRIDE;
    return capacity > 1 && Number.isInteger(capacity) && countEmpty(slots, min, bound) >= capacity / 4;
  }

  get(first: number, second: number): number {
    return this.slots[this.find(first, second) + 2] - 1;
  }

  /**
   * Prefetches the slots of many pairs, `stride` apart in `pairs`. With no branch between them the cache misses
   * overlap, where each `get` would wait for its own.
   */
  prefetch(pairs: Int32Array, size: number, stride: number): void {
    const { slots } = this;
    let touched = 0;
    for (let at = 0; at < size; at += stride) touched |= slots[this.home(pairs[at], pairs[at + 1]) + 2];

    this.touched = touched;
  }

  set(first: number, second: number, value: number): void {
    const at = this.find(first, second);
    if (this.slots[at + 2] === 0) this.size++;
    this.slots[at] = first;
    this.slots[at + 1] = second;
    this.slots[at + 2] = value + 1;
    if (this.size * STRIDE > MAX_LOAD * this.slots.length) this.grow();
  }

  /** The slots of a copy that is as full as a table may be, for a model file. */
  trimmed(): Int32Array {
    return this.copy(Math.ceil(2 + this.size / MAX_LOAD)).slots;
  }

  forEach(visit: (first: number, second: number, value: number) => void): void {
    const { slots } = this;
    for (let at = 0; at < slots.length; at += STRIDE) {
      if (slots[at + 2] !== 0) visit(slots[at], slots[at + 1], slots[at + 2] - 1);
    }
  }

  private home(first: number, second: number): number {
    return Math.imul(((hashPair(first, second) >>> 0) * this.scale) | 0, STRIDE);
  }

  /** Where the pair is, or else the empty slot where it belongs. */
  private find(first: number, second: number): number {
    const { slots } = this;
    let at = this.home(first, second);
    while (slots[at + 2] !== 0 && (slots[at] !== first || slots[at + 1] !== second)) {
      at += STRIDE;
      if (at === slots.length) at = 0;
    }
    return at;
  }

  private grow(): void {
    const larger = this.copy((2 * this.slots.length) / STRIDE);
    this.slots = larger.slots;
    this.scale = larger.scale;
  }

  private copy(capacity: number): PairTable {
    const table = new PairTable(sharedArray(Int32Array, STRIDE * capacity));
    this.forEach((first, second, value) => {
      table.set(first, second, value);
    });
    return table;
  }
}

/** How many slots are empty, or -1 if a value is out of range. A branch on emptiness would be mispredicted. */
function countEmpty(slots: Int32Array, min: number, bound: number): number {
  let empty = 0;
  for (let at = STRIDE - 1; at < slots.length; at += STRIDE) {
    const stored = slots[at];
    if (+(stored > bound) | (+(stored <= min) & +(stored !== 0))) return -1;
    empty += +(stored === 0);
  }
  return empty;
}

/** Multiplicative hashing, so take a slot from the high bits. */
export function hashPair(first: number, second: number): number {
  return Math.imul(first ^ Math.imul(second, 0x85ebca6b), 0x9e3779b1);
}
