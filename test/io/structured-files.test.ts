import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readAds } from "../../lib/io/read/ads.js";
import { ads, collect, file, workbook, zip } from "./helpers.js";

describe("JSON", () => {
  const records = [
    { id: "007", title: "Café" },
    { id: 8, Title: "Car", description: 'a "b"' },
  ];
  const lines = records.map((record) => JSON.stringify(record));
  test.each([
    ["a.jsonl", lines.join("\r\n\r\n")],
    ["a.json", lines.join("\n")],
    ["a.json", JSON.stringify(records)],
    ["a.jsonl", JSON.stringify(records, null, 2)],
    ["a.json", JSON.stringify({ version: 1, ads: records })],
    ["a.json", JSON.stringify({ results: records, total: 2 }, null, 2)],
    ["a.json", records.map((record) => JSON.stringify(record, null, 2)).join("\n")],
    ["standard input", lines.join("\n")],
  ])("reads %s holding %j", async (name, text) => {
    for (const size of [3, 4096])
      expect(await ads(file(name, text, size))).toEqual(["007: Café", '8: Car|a "b"']);
  });

  test.each(["a.jsonl", "a.json"])("%s keeps every digit of an id", async (name) => {
    const record = '{"id":12345678901234567891,"title":"a 12345678901234567891"}';
    const expected = "12345678901234567891: a 12345678901234567891";
    expect(
      await ads(file(name, name === "a.json" ? `[${record},${record}]` : `${record}\n${record}`)),
    ).toEqual([expected, expected]);
  });

  test("reads strings, lists, nested fields and empty records", async () => {
    expect(await ads(file("a.json", '["a","b"]'))).toEqual(["a", "b"]);
    expect(await ads(file("a.json", '{"ads":[]}'))).toEqual([]);
    expect(await ads(file("a.jsonl", '{}\n{"headlines":["a","b"]}\n{"title":null}'))).toEqual([
      "",
      "a b",
      "",
    ]);
    expect(await ads(file("a.jsonl", '{"ad":{"line":"a","x":"b"}}'), { columns: ["ad.line"] })).toEqual([
      "a",
    ]);
  });

  test("JSON Lines and a JSON array give the same cells", () => {
    const value = fc.oneof(
      fc.string({ unit: "grapheme", maxLength: 3 }),
      fc.integer(),
      fc.double({ noNaN: true, min: -9, max: 9 }),
      fc.constantFrom(null, true, 0.5),
    );
    const rows = fc.array(
      fc.record({ title: fc.string(), "a.(b": value, é: value }, { requiredKeys: ["title"] }),
      { minLength: 1, maxLength: 20 },
    );
    const cells = async (name, text) =>
      (await collect(readAds(file(name, text), { keepColumns: true }))).flatMap((batch) => batch.cells);
    return fc.assert(
      fc.asyncProperty(rows, async (list) => {
        const asLines = list.map((record) => `${JSON.stringify(record)}\n`).join("");
        expect(await cells("a.jsonl", asLines)).toEqual(await cells("a.json", JSON.stringify(list)));
      }),
      { seed: 2, numRuns: 100 },
    );
  });

  test.each([
    ["a.jsonl", '{"title":"a"}\n{"title":"b"\n{"title":"c"}', "line 2: not valid JSON"],
    ["a.jsonl", '{"title":"a"}\n42', "line 2: a record must be"],
    ["a.json", '[\n{"title":"a"},\n{"title":b}]', "line 3: not valid JSON"],
    ["a.json", '[\n{"title":"a"},', "ends too early"],
  ])("reports the fault in %s holding %j", async (name, text, message) => {
    await expect(ads(file(name, text))).rejects.toThrow(message);
  });
});

describe("XML", () => {
  test("reads Atom, across chunks", async () => {
    const atom = `<?xml version="1.0"?><feed><title>Shop</title><link href="s.com"/><entry><g:id>1</g:id><title>Mug &amp; cup</title>
      <summary>Tea & more</summary><link href="s.com/1"/><g:shipping><g:price>1</g:price></g:shipping></entry><entry/></feed>`;
    for (const size of [1, 4096])
      expect(await ads(file("f.xml", atom, size))).toEqual(["1: Mug & cup|Tea & more|s.com/1", ""]);
  });

  test.each([
    ["<rss>\n<item><title>a</title>\n<item><title>b</title></item></rss>", "line 2: <item> is never closed"],
    ["<rss>\n<item><title>a</title></item>\n<item><title>b", "line 3: <item> is never closed"],
    ["<rss><item><title>a</title></item>", "<rss> is never closed"],
    ["<html><p>hello</p></html>", "no <item>"],
  ])("reports the fault in %j", async (xml, message) => {
    await expect(ads(file("f.xml", xml))).rejects.toThrow(message);
  });

  test.each([
    ["R&D at a=1&b=2", "R&D at a=1&b=2"],
    ["caf&eacute; &#233; &amp;amp;", "café é &"],
    ["kids < 12", "kids < 12"],
    ["one<br>two</p> three", "one two three"],
    ["<![CDATA[<b>a</b> & b]]>", "a & b"],
  ])("reads the ill-formed or escaped text %j", async (text, expected) => {
    const xml = `<rss><item><title>${text}</title></item><item><title>next</title></item></rss>`;
    for (const size of [1, 4096]) expect(await ads(file("f.xml", xml, size))).toEqual([expected, "next"]);
  });

  test("expands no entity that the file defines", async () => {
    const xml =
      '<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY big "words">]><rss><item><title>&big;</title></item></rss>';
    expect(await ads(file("f.xml", xml))).toEqual(["&big;"]);
  });
});

describe("zip files", () => {
  test("reads the sheet that holds the ads", async () => {
    const book = workbook({
      Notes: [["Read me"]],
      Ads: [["Ad report"], [], ["ID", "Headline"], ["007", "Tents"], [700000000001, "Kayaks"]],
    });
    expect(await ads(file("a.xlsx", book))).toEqual(["007: Tents", "700000000001: Kayaks"]);
  });

  test("a cell with a formula's error stops nothing", async () => {
    const rows =
      '<row r="1"><c r="A1" t="str"><v>id</v></c><c r="B1" t="str"><v>keyword</v></c></row><row r="2"><c r="A2"><v>1</v></c><c r="B2" t="e"><v>#NAME?</v></c></row>';
    expect(await ads(file("a.xlsx", workbook({ Sheet: rows })))).toEqual([expect.stringMatching(/^1: /)]);
  });

  test("reads one zipped file, as Microsoft Ads sends it", async () => {
    expect(await ads(file("a.zip", zip({ "bulk.csv": "Id,Title\n1,Tents" })))).toEqual(["1: Tents"]);
    await expect(ads(file("a.zip", zip({ "a.csv": "", "b.csv": "" })))).rejects.toThrow("unpack it first");
  });

  test("checks each file against its own checksum", async () => {
    const archive = zip({ "a.csv": "id,title\n1,Tents" });
    // The local header still holds the right checksum.
    archive[archive.indexOf("PK\x01\x02") + 16] ^= 1;
    await expect(ads(file("a.zip", archive))).rejects.toThrow("wrong checksum");
  });

  test("reads an archive with an absolute path and bytes after its end", async () => {
    const archive = Buffer.concat([zip({ "/tmp/a.csv": "id,title\n1,Tents" }), Buffer.from("\n")]);
    expect(await ads(file("a.zip", archive))).toEqual(["1: Tents"]);
  });

  test("refuses an archive inside an archive", async () => {
    const archive = zip({ "b.zip": zip({ "a.csv": "title\nTents" }) });
    await expect(ads(file("a.zip", archive))).rejects.toThrow("a.zip is neither");
  });

  test("reads or reports a workbook that is cut short or has a wrong byte, wherever that is", async () => {
    const book = workbook({ A: [["title"], ["x"]] });
    for (let at = 4; at < book.length; at += 5) {
      for (const damaged of [book.subarray(0, at), book.with(at, book[at] ^ 0x55)]) {
        const outcome = await ads(file("a.xlsx", damaged)).catch((error) => error.name);
        expect([["x"], "AdtopicError"], `byte ${at}`).toContainEqual(outcome);
      }
    }
  });

  test("reports a workbook that is cut short", async () => {
    await expect(ads(file("a.xlsx", workbook({ A: [["title"], ["x"]] }).subarray(0, 150)))).rejects.toThrow(
      "damaged",
    );
  });
});
