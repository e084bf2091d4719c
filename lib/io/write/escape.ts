/** Against CSV injection: what starts a spreadsheet formula, also in full-width forms or after blanks. */
const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
/** Signed numbers and Google's ` --` start like formulas, but are none. */
const HARMLESS = /^ *(?:[+-]?\d[\d,.]*(?:e[+-]?\d+)?%?|-+)$/i;

/** One cell of CSV or TSV. A formula gets a leading apostrophe, so that it stays text. */
export function formatCell(text: string, separator: "," | "\t"): string {
  const safe = FORMULA.test(text) && !HARMLESS.test(text) ? `'${text}` : text;
  const needsQuotes = separator === "," ? /[",;\t\r\n]/ : /^"|[\t\r\n]/;
  return needsQuotes.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** Text for a terminal: on one line, and with no control characters or bidirectional overrides. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, " ");
}
