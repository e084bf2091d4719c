import { expect, test } from "vitest";
import { readAds } from "../../lib/io/read/ads.js";
import { SharedStrings } from "../../lib/io/tables/workbook/shared-strings.js";
import { ads, collect, file, fixture, workbook } from "./helpers.js";

const HEADER = '<row><c t="str"><v>title</v></c></row>';
const PARTS = {
  sharedStrings:
    "<sst><si><t>a &amp; b_x000D_</t></si><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si></sst>",
  styles: `<styleSheet>
    <numFmts><numFmt numFmtId="164" formatCode="[$-409]d/m/yy h:mm"/><numFmt numFmtId="165" formatCode="[Red]&quot;days&quot; 0"/></numFmts>
    <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
    <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>`,
};

async function readCell(xml, properties?) {
  const book = workbook({ A: `${HEADER}<row>${xml}</row>` }, PARTS, properties);
  const [batch] = await collect(readAds(file("standard input", book, 7), { keepColumns: true }));
  return batch.cells[0][0];
}

test.each([
  ["<c><v>12345678901234567891</v></c>", "12345678901234567891"],
  ['<c s="0"><v>7.00000000001E11</v></c>', "700000000001"],
  ['<c s="1"><v>46143</v></c>', "2026-05-01"],
  ['<c s="2"><v>46143.5</v></c>', "2026-05-01T12:00:00.000Z"],
  ['<c s="3"><v>46143</v></c>', "46143"],
  ['<c t="d"><v>2026-05-01</v></c>', "2026-05-01"],
  ['<c t="b"><v>0</v></c>', "false"],
  ['<c t="str"><f>A9</f><v>result</v></c>', "result"],
  ['<c t="s"><v>0</v></c>', "a & b\r"],
  ['<x:c t="s"><x:v>1</x:v></x:c>', "東京"],
])("reads %s", async (xml, expected) => {
  expect(await readCell(xml)).toBe(expected);
});

test("counts days from 1904 where the workbook says so", async () => {
  expect(await readCell('<c s="1"><v>1</v></c>', '<workbookPr date1904="1"/>')).toBe("1904-01-02");
});

test("reports a shared string that does not exist", async () => {
  await expect(readCell('<c t="s"><v>2</v></c>')).rejects.toThrow("line 2: the workbook is damaged");
});

test("streams a long sheet with many shared strings", async () => {
  const texts = Array.from({ length: 10_000 }, (_, i) => `café ${i}`);
  const book = workbook(
    { A: HEADER + texts.map((_, i) => `<row><c t="s"><v>${i}</v></c></row>`).join("") },
    { sharedStrings: `<sst>${texts.map((text) => `<si><t>${text}</t></si>`).join("")}</sst>` },
  );
  expect(await ads(file("a.xlsx", book))).toEqual(texts);
  expect((await collect(readAds(file("a.xlsx", book)))).length).toBeGreaterThan(1);
});

test("keeps a note far below and to the right of the table", async () => {
  const rows = [["title"], ...Array.from({ length: 3000 }, () => ["tents"]), ["kayaks", "a note"]];
  const batches = await collect(readAds(file("a.xlsx", workbook({ A: rows })), { keepColumns: true }));
  const cells = batches.flatMap((batch) => batch.cells);
  expect([cells.length, cells[0], cells.at(-1)]).toEqual([3001, ["tents", ""], ["kayaks", "a note"]]);
});

test.each([
  ["hidden-sheet.xlsx", "2: beach hotel"],
  ["chart-sheet.xlsx", "1: hotel"],
])("reads the visible worksheet of %s", async (name, ad) => {
  expect(await ads(fixture(name))).toEqual([ad]);
});

test("shared strings that do not fit in memory are found all the same", () => {
  const texts = Array.from({ length: 20_000 }, (_, i) => (i % 7 === 0 ? "" : `café ${i}`));
  const strings = new SharedStrings(50_000);
  for (const text of texts) strings.add(text);
  expect(texts.map((_, i) => strings.get(texts.length - 1 - i))).toEqual(texts.toReversed());
  expect([20_000, -1, 0.5, Number.NaN].map((number) => strings.get(number))).toEqual(
    Array(4).fill(undefined),
  );
  strings.close();
});
