// A word is known by two independent 32-bit hashes of its bytes, so that looking it up needs no string.
// Model files hold these hashes: changing them changes the format.
import type { PairTable } from "./pair-table.js";

export function mixFirst(hash: number, byte: number): number {
  return Math.imul(hash ^ byte, 0x01000193);
}

export function mixSecond(hash: number, byte: number): number {
  return ((hash << 5) | (hash >>> 27)) ^ byte;
}

/** The fingerprint of the latest word or part of a word, kept to spare an allocation for each. */
class Fingerprint {
  private first = 0;
  private second = 0;

  /** Hashes the code units from `start` up to `end`, but for `skip`. In ASCII they are the word's bytes. */
  of(word: string, start = 0, end: number = word.length, skip = -1): this {
    let first = 0;
    let second = 0;
    for (let i = start; i < end; i++) {
      if (i === skip) continue;
      first = mixFirst(first, word.charCodeAt(i));
      second = mixSecond(second, word.charCodeAt(i));
    }
    this.first = first;
    this.second = second;
    return this;
  }

  getFrom(table: PairTable): number {
    return table.get(this.first, this.second);
  }

  setIn(table: PairTable, value: number): void {
    table.set(this.first, this.second, value);
  }
}

export const fingerprint = new Fingerprint();
