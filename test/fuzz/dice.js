/** Seeded choices, and values that programs tend to get wrong. */
export class Dice {
  constructor(seed) {
    this.state = seed;
  }

  /** A whole number from 0 up to `bound`, by a Weyl sequence and MurmurHash3's finisher. */
  below(bound) {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return Math.floor((((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32) * bound);
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  numberNear(usual) {
    const near = [usual - 1, usual + 1, usual + 64, 2 * usual, -usual, usual + 0.5, this.below(usual + 2)];
    const edges = [
      0,
      1,
      -1,
      255,
      2048,
      2049,
      2 ** 31 - 1,
      -(2 ** 31),
      2 ** 32 - 1,
      2 ** 53,
      1e-40,
      3e38,
      1e300,
    ];
    return this.pick(this.pick([near, near, edges, [Number.NaN, Infinity, -Infinity, this.below(2 ** 32)]]));
  }

  wrongType() {
    const arrays = [new Uint32Array(0), new Uint32Array(3), new Float32Array(2), new Uint8Array(5)];
    const lookalikes = [{ length: 2 ** 31 }, { length: 3 }, { toString: 1 }, [null], [[]]];
    return this.pick([
      undefined,
      null,
      true,
      0,
      7,
      "",
      "64",
      "constructor",
      [],
      {},
      ...arrays,
      ...lookalikes,
    ]);
  }
}
