// A span is a run of ASCII letters, digits and bytes past ASCII. Any other byte is a gap. These functions read four
// bytes as one integer (SWAR), since a loop over single bytes costs V8 ten cycles for each.

/** How many bytes `findGaps` looks at. */
export const WINDOW = 32;

const HIGH_BITS = 0x80808080 | 0;
const CASE_BITS = 0x20202020;

/** A mask with bit i set if the byte at `start + i` is a gap. */
export function findGaps(view: DataView, start: number): number {
  let gaps = 0;
  for (let i = 0; i < WINDOW; i += 4) {
    const bytes = view.getInt32((start + i) | 0, true);
    const ascii = bytes & ~HIGH_BITS;
    const lower = ascii | CASE_BITS;
    // Adding 0x80 − c to a byte sets its high bit if it is c or more.
    const letters = (lower + 0x1f1f1f1f) & ~(lower + 0x05050505);
    const digits = (ascii + 0x50505050) & ~(ascii + 0x46464646);
    // The product gathers the four high bits at the top.
    gaps |= (Math.imul(~(bytes | letters | digits) & HIGH_BITS, 0x00204081) >>> 28) << i;
  }
  return gaps;
}

/** `findGaps`, without those past `end`. */
export function gapsUpTo(view: DataView, start: number, end: number): number {
  return findGaps(view, start) & (-1 >>> Math.max(0, start + WINDOW - 1 - end));
}

/** The place of a mask's lowest bit. */
export const firstGap = (gaps: number): number => 31 - Math.clz32(gaps & -gaps);

/** Four bytes of a span, with the ASCII letters in lower case. Digits have the case bit already. */
export function toLowerCase(bytes: number): number {
  return bytes | ((~bytes >>> 2) & CASE_BITS);
}
