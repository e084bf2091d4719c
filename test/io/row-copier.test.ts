import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { RowCopier } from "../../lib/io/read/ads/row-copier.js";
import { readAds } from "../../lib/io/read/ads.js";
import { textAt } from "../../lib/text/text-batch.js";
import { file } from "./helpers.js";

/** Keeping columns turns the shortcut off. */
async function outcome(text, size, keepColumns, name = "a.csv") {
  const rows = [];
  try {
    for await (const { texts, ids } of readAds(file(name, text, size), { keepColumns })) {
      rows.push(...Array.from(texts.ends, (_, i) => [ids?.[i], textAt(texts, i)]));
    }
  } catch (error) {
    rows.push(error.message);
  }
  return rows;
}

test("gives what the parser gives, for good rows and bad", async () => {
  const copy = vi.spyOn(RowCopier.prototype, "copy");
  const odd = [
    "",
    " --",
    " ",
    "\u00a0",
    "\u3000",
    '"',
    '"a"b',
    'a"b',
    '""',
    '"a" ',
    '["x","y"]',
    "[x]",
    "Total: Account",
    "Total",
    "Total – all",
    "©",
    "```",
    "a\r",
    "<b>a</b>",
  ];
  const quoted = fc
    .string({ unit: fc.constantFrom(...'aé ,\t"\n'), maxLength: 5 })
    .map((text) => `"${text.replaceAll('"', '""')}"`);
  const cell = fc.oneof(
    { arbitrary: fc.constantFrom("shoes", "café", "007"), weight: 4 },
    quoted,
    fc.constantFrom(...odd),
  );
  const headers = [
    ["title"],
    ["id", "title"],
    ["url", "Headline 2", "note", "Headline 1", "description"],
    ["title", "clicks", "id"],
  ];
  const table = fc.constantFrom(...headers).chain((header) => {
    const row = (length) => fc.array(cell, { minLength: length, maxLength: length });
    const anyRow = fc.oneof(
      { arbitrary: row(header.length), weight: 20 },
      row(header.length - 1),
      row(header.length + 1),
    );
    // A table of one column waits for this many lines before it trusts its header.
    const start = Array.from({ length: header.length === 1 ? 40 : 1 }, () => header.map(() => "first"));
    return fc.array(anyRow, { minLength: 4 }).map((rows) => [header, ...start, ...rows]);
  });
  await fc.assert(
    fc.asyncProperty(
      table,
      fc.constantFrom(",", "\t"),
      fc.constantFrom("\n", "\r\n"),
      fc.constantFrom(16, 50),
      async (rows, separator, lineEnd, size) => {
        const text = rows.map((row) => row.join(separator)).join(lineEnd);
        expect(await outcome(text, size, false)).toEqual(await outcome(text, size, true));
      },
    ),
    { seed: 5, numRuns: 300 },
  );
  expect(copy.mock.results.filter(({ value }) => value).length).toBeGreaterThan(300);
});

test("gives what the parser gives for JSON Lines", async () => {
  const copy = vi.spyOn(RowCopier.prototype, "copy").mockClear();
  const odd = [
    '""',
    '" --"',
    '"\\n"',
    '"\\u00e9\\"\\\\"',
    '"\\ud83c"',
    '"\\x"',
    '"a',
    '"[\\"x\\"]"',
    '["x"]',
    "null",
    "07",
    "-0",
    "1.50",
    "12345678901234567891",
    '"a","extra":"b"',
  ];
  const value = fc.oneof(
    { arbitrary: fc.constantFrom('"shoes"', '"café"', "7"), weight: 3 },
    fc.constantFrom(...odd),
  );
  const line = fc
    .tuple(value, value, value, fc.constantFrom("", " "), fc.constantFrom("\n", "\r\n"))
    .map(
      ([id, title, body, gap, end]) =>
        `{"id":${gap}${id},${gap}"title":${gap}${title},${gap}"body":${body}}${end}`,
    );
  await fc.assert(
    fc.asyncProperty(fc.array(line, { minLength: 4 }), async (lines) => {
      const text = lines.join("");
      expect(await outcome(text, 60, false, "a.jsonl")).toEqual(await outcome(text, 60, true, "a.jsonl"));
    }),
    { seed: 6, numRuns: 300 },
  );
  expect(copy.mock.results.filter(({ value }) => value).length).toBeGreaterThan(300);
});
