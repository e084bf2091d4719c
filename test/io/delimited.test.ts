import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { encode } from "iconv-lite";
import { expect, test } from "vitest";
import { withInput } from "../../lib/io/bytes/input.js";
import { isOneOf } from "../../lib/io/tables/columns.js";
import { readTable } from "../../lib/io/tables/read-table.js";
import { ads, collect, file } from "./helpers.js";

async function read(source) {
  const blocks = await collect(
    withInput(source, {}, (input) => readTable(input, isOneOf(["first name", "second"]))),
  );
  return blocks.flatMap(({ rows, lines }) => rows.map((cells, i) => ({ cells, line: lines[i] })));
}

test("gives the same rows however a table is saved or cut into chunks", () => {
  const cell = fc
    .string({ unit: fc.constantFrom(...'ab é–,;|"\n'), maxLength: 8 })
    // With both, and no quote, a cell can be two rows between stray quotes, which one-to-one.test.ts covers.
    .filter((text) => !text.includes("\n") || !/[,;|]/.test(text) || text.includes('"'))
    .map((text) => `x${text}y`);
  const saved = fc.record({
    rows: fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 8 }),
    separator: fc.constantFrom(",", ";", "\t", "|"),
    lineEnd: fc.constantFrom("\n", "\r\n"),
    encoding: fc.constantFrom("utf8", "utf16le", "utf16be"),
    addBOM: fc.boolean(),
    titles: fc.subarray(["My report", '"May 1, 2026"', ""]),
    header: fc.constantFrom("first name", "FIRST_NAME", " First Name "),
    hasBlanks: fc.boolean(),
    isGzipped: fc.boolean(),
    size: fc.constantFrom(2, 7, 4096),
  });
  return fc.assert(
    fc.asyncProperty(
      saved,
      async ({ rows, separator, lineEnd, encoding, addBOM, titles, header, hasBlanks, isGzipped, size }) => {
        const quoted = (text) =>
          /["\n]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
        const body = rows.flatMap((row) => [
          row.map(quoted).join(separator),
          ...(hasBlanks ? [separator, ""] : []),
        ]);
        const text = [...titles, `${header}${separator}Second`, ...body].join(lineEnd);
        const bytes = encode(text, encoding, { addBOM });
        const found = await read(file("t.csv", isGzipped ? gzipSync(bytes) : bytes, size));
        expect(found.map(({ cells }) => cells)).toEqual(rows);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  ["win1252", "£5 off"],
  ["win1252", "Größe São João"],
  ["win1251", "купить билеты на самолёт недорого"],
  ["shiftjis", "東京のホテルを予約する"],
])("decodes %s: %s", async (encoding, text) => {
  expect(await ads(file("a.csv", encode(`id,title\n1,${text}\n`, encoding)))).toEqual([`1: ${text}`]);
});

test("decodes an accent that first appears far into a file", async () => {
  const found = await ads(file("a.txt", encode(`${"beach hotel\n".repeat(40_000)}crème\n`, "win1252")));
  expect(found.at(-1)).toBe("crème");
});

test("counts lines through titles, blank rows and cells with line breaks", async () => {
  const text = `Report\nfirst name,second\n\n${'a,"b\nc"\n'.repeat(10_000)}d,e\n`;
  const rows = await read(file("t.csv", text, 50_000));
  expect([rows.length, rows[1].line, rows.at(-1).line]).toEqual([10_001, 6, 20_004]);
});

test.each([
  ['1,"open\n2,fine\n', "line 3: a quoted cell is never closed"],
  ['1,"open\n2,"fine"\n', "line 3: a quoted cell is not closed"],
  ["1,shoes, red\n", "line 3: 3 cells where the header has 2"],
])("reports the broken row in %j", async (rows, message) => {
  await expect(ads(file("a.csv", `id,title\n0,ok\n${rows}`))).rejects.toThrow(`a.csv, ${message}`);
});

test("reads a short row, and says so", async () => {
  const notices = [];
  expect(await ads(file("a.csv", "id,title,url\n1,shoes\n"), { onNotice: (m) => notices.push(m) })).toEqual([
    "1: shoes",
  ]);
  expect(notices.join()).toContain("line 2 has 2 cells");
});

test("stray quotes in a tab-separated file merge no rows", async () => {
  expect(
    await ads(file("a.tsv", 'id\ttitle\n1\t"Best" shoes\n2\t"open\n3\tTV 27"\n4\t"never closed\n5\tend\n')),
  ).toEqual(['1: "Best" shoes', '2: "open', '3: TV 27"', '4: "never closed', "5: end"]);
  expect(await ads(file("a.tsv", 'id\ttitle\n2\t"open\n3\tTV 27"\n'))).toEqual(['2: "open', '3: TV 27"']);
});

test.each([
  ["carriage returns alone", "id,title\r1,a\r2,b\r"],
  ["mixed line ends", 'id,title\r\n1,a\n2,"b"\r\n'],
  ["Excel's sep line", "sep=;\nid;title\n1;a\n2;b"],
  ["trailing separators", "id,title\n1,a,\n2,b,,"],
  ["a Markdown fence", "```csv\nid,title\n1,a\n2,b\n```"],
])("reads %s", async (_, text) => {
  expect(await ads(file("a.csv", text))).toEqual(["1: a", "2: b"]);
});

test("one NUL does not make a file UTF-16", async () => {
  expect(await ads(file("a.txt", "café hotel\0\nlotto pick 3\n"))).toEqual(["café hotel\0", "lotto pick 3"]);
});

test("one stray byte does not spoil the rest of a UTF-8 file", async () => {
  const bytes = Buffer.concat([
    Buffer.from("café crème brûlée – São João\nbad "),
    Buffer.of(0xe9),
    Buffer.from(" byte\n"),
  ]);
  expect(await ads(file("a.txt", bytes))).toEqual(["café crème brûlée – São João", "bad \ufffd byte"]);
});
