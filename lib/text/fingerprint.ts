// A word's fingerprint is two independent 32-bit hashes of its code units, so an ASCII look-up needs no string.
// Model files hold these hashes: changing them changes the format.
import type { PairTable } from "./pair-table.js";

/** One step of FNV-1a. */
export function mixFirst(hash: number, byte: number): number {
  return Math.imul(hash ^ byte, 0x01000193);
}

/** One step of a rotate-and-xor hash. */
export function mixSecond(hash: number, byte: number): number {
  return ((hash << 5) | (hash >>> 27)) ^ byte;
}

/** Looks up `word.slice(start, end)`, leaving out index `skip`. In ASCII the hashes equal those of the bytes. */
export function getWord(
  table: Pick<PairTable, "get">,
  word: string,
  start = 0,
  end: number = word.length,
  skip = -1,
): number {
  let first = 0;
  let second = 0;
  for (let i = start; i < end; i++) {
    if (i === skip) continue;
    first = mixFirst(first, word.charCodeAt(i));
    second = mixSecond(second, word.charCodeAt(i));
  }
  return table.get(first, second);
}

export function setWord(table: PairTable, word: string, value: number): void {
  table.set(hashWord(word, mixFirst), hashWord(word, mixSecond), value);
}

export function hashWord(word: string, mix: typeof mixFirst): number {
  let hash = 0;
  for (let i = 0; i < word.length; i++) hash = mix(hash, word.charCodeAt(i));
  return hash;
}
