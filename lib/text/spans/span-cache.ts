import { mixFirst, mixSecond } from "../fingerprint.js";
import { hashPair } from "../pair-table.js";
import { toLowerCase } from "./gaps.js";

/** A span of up to this many bytes is its own key. A longer one's key is its fingerprint. */
export const KEY_BYTES = 16;
/** Starts a long span's key. No span starts with this byte, nor with the 0 of an empty slot. */
const LONG = 1;
/** A slot is the key's four integers and the value. */
const STRIDE = 5;
const SLOT_BITS = 18;
/** When this many slots are taken the first is overwritten, so that no input can make a look-up slow. */
const MAX_PROBES = 8;

/** For each length, four masks that keep so many bytes of a key. */
const MASKS = Int32Array.from({ length: 4 * (KEY_BYTES + 1) }, (_, at) => {
  const bytes = (at >> 2) - 4 * (at & 3);
  return 256 ** Math.max(0, Math.min(4, bytes)) - 1;
});

/** An object, since V8 discards compiled code at a call whose function changes, as a bound one does between caches. */
interface Loader {
  /** Gives the value of a span that is not cached, from its place and its fingerprint. */
  load(view: DataView, start: number, end: number, first: number, second: number): number;
}

/** A hash table from a span of letters, in any letter case, to an integer. The empty span's value is 0. */
export class SpanCache {
  private readonly slots = new Int32Array(STRIDE * (2 ** SLOT_BITS + MAX_PROBES));

  constructor(private readonly loader: Loader) {}

  /** Reads `KEY_BYTES` bytes from `start`, however short the span is. */
  get(view: DataView, start: number, end: number): number {
    const length = (end - start) | 0;
    const masks = Math.min(length, KEY_BYTES) << 2;
    const a = toLowerCase(view.getInt32(start, true)) & MASKS[masks];
    const b = toLowerCase(view.getInt32((start + 4) | 0, true)) & MASKS[masks | 1];
    const c = toLowerCase(view.getInt32((start + 8) | 0, true)) & MASKS[masks | 2];
    const d = toLowerCase(view.getInt32((start + 12) | 0, true)) & MASKS[masks | 3];
    const { slots } = this;
    const at = home(a, b, c, d);
    if (length <= KEY_BYTES && holds(slots, at, a, b, c, d)) return slots[at + 4];
    return this.probe(view, start, end, a, b, c, d);
  }

  clear(): void {
    this.slots.fill(0);
  }

  private probe(
    view: DataView,
    start: number,
    end: number,
    a: number,
    b: number,
    c: number,
    d: number,
  ): number {
    if (start === end) return 0;
    let first = 0;
    let second = 0;
    for (let at = start; at < end; at++) {
      const byte = toLowerCase(view.getUint8(at)) & 0xff;
      first = mixFirst(first, byte);
      second = mixSecond(second, byte);
    }
    if (end - start > KEY_BYTES) {
      a = LONG;
      b = first;
      c = second;
    }
    const { slots } = this;
    const preferred = home(a, b, c, d);
    let free = preferred;
    for (let probes = 0; probes < MAX_PROBES; ) {
      const at = preferred + STRIDE * probes++;
      const value = slots[at + 4];
      if (holds(slots, at, a, b, c, d)) return value;
      if (slots[at] !== 0) continue;
      free = at;
      break;
    }
    const value = this.loader.load(view, start, end, first, second);
    slots[free] = a;
    slots[free + 1] = b;
    slots[free + 2] = c;
    slots[free + 3] = d;
    slots[free + 4] = value;
    return value;
  }
}

function home(a: number, b: number, c: number, d: number): number {
  return STRIDE * (hashPair(a ^ hashPair(c, d), b) >>> (32 - SLOT_BITS));
}

function holds(slots: Int32Array, at: number, a: number, b: number, c: number, d: number): boolean {
  return ((slots[at] ^ a) | (slots[at + 1] ^ b) | (slots[at + 2] ^ c) | (slots[at + 3] ^ d)) === 0;
}
