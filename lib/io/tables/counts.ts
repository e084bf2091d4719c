import { normalize } from "../../text/analyzer.js";

const MULTIPLIERS: Record<string, number> = { "": 1, k: 1e3, m: 1e6, b: 1e9 };
/** Thousands, also in the Indian style, and then perhaps a fraction. */
const GROUPED = /^([1-9]\d{0,2}(?:,\d\d)*(?:[.,]\d{3})+)((?:[.,]\d{1,2})?)$/;

/**
 * Reads a count as reports write it: `1,204`, `1.204`, `1 204`, `12.5`, `10K`. Counts are whole far more often
 * than not, so three digits after a comma or point are thousands. `1K – 10K` and `< 10` give the middle of their range.
 */
export function parseCount(cell: string): number | undefined {
  if (/^\d+$/.test(cell)) return Number(cell);
  const ends = normalize(cell, "NFKC")
    .replace(/^\s*</, "0-")
    .split(/(?<![eE])[-–—]/)
    .map(parseNumber);
  const middle = ends.reduce((sum, end) => sum + end, 0) / ends.length;
  return ends.length <= 2 && Number.isFinite(middle) ? middle : undefined;
}

function parseNumber(text: string): number {
  const [, digits, suffix] =
    /^\+?(\d[\d.,]*(?:e[+-]?\d+)?)([kmb]?)$/.exec(text.toLowerCase().replace(/[\s'’]/g, "")) ?? [];
  if (digits === undefined) return Number.NaN;
  const grouped = GROUPED.exec(digits);
  const ungrouped = grouped ? grouped[1].replace(/[.,]/g, "") + grouped[2] : digits;
  return Number(ungrouped.replace(",", ".")) * MULTIPLIERS[suffix];
}
