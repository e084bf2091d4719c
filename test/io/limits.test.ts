import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { MAX_ROW_BYTES } from "../../lib/io/bytes/limits.js";
import { readBytes } from "../../lib/io/bytes/source.js";
import { readAds } from "../../lib/io/read/ads.js";
import { ads, file, fixture, workbook } from "./helpers.js";

const long = "x".repeat(MAX_ROW_BYTES * 1.25);

test.each([
  ["a long line", "a.txt", `ok\n${long}\n`],
  ["a long JSON record", "a.json", `[{"title":"${long}"}]`],
  ["a long XML item", "a.xml", `<rss><item><title>${long}`],
  ["deep JSON", "a.json", "[".repeat(100_000)],
  ["deep JSON Lines", "a.jsonl", `{"title":${"[".repeat(50_000)}${"]".repeat(50_000)}}`],
  ["deep XML", "a.xml", "<a>".repeat(100_000)],
  ["too many columns", "a.csv", `title${",c".repeat(3000)}\n`],
  ["a far-off cell", "a.xlsx", workbook({ A: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' })],
])("refuses %s", async (_, name, content) => {
  await expect(ads(file(name, content))).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
});

test("stops looking for a closing quote at the limit for a row", async () => {
  const text = `id,title\n1,"open\n${"2,some more words\n".repeat(300_000)}`;
  await expect(ads(file("a.csv", text))).rejects.toThrow("line 2: a quoted cell is not closed within 4 MiB");
});

test("refuses gzip that expands without end", async () => {
  const member = gzipSync(Buffer.alloc(2 ** 23, "\n"));
  async function* stream() {
    for (;;) yield member;
  }
  const drain = async () => {
    for await (const _ of readBytes({ name: "a.gz", stream: stream() }));
  };
  await expect(drain()).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
});

test.each([
  [fixture("absent.csv"), "no such file"],
  [fixture(""), "it is a folder"],
  [fixture("curlie-dump.tar.gz"), "tar archive"],
  [file("a.csv.gz", gzipSync("title\nshoes\n").subarray(0, 20)), "damaged gzip"],
  [file("a.xls", Buffer.from("d0cf11e0a1b11ae1", "hex")), "save it as .xlsx"],
  [file("a.txt", "%PDF-1.7\n"), "not a text file"],
])("names what is wrong with file %#", async (source, message) => {
  await expect(ads(source)).rejects.toThrow(message);
});

test.each(["a.txt", "a.csv", "a.jsonl"])("closes %s when the reader stops early", async (name) => {
  let isClosed = false;
  async function* stream() {
    try {
      if (name === "a.csv") yield Buffer.from("id,title\n");
      for (;;) yield Buffer.from(name === "a.csv" ? "1,a\n" : '{"title":"a"}\n');
    } finally {
      isClosed = true;
    }
  }
  for await (const _ of readAds({ name, stream: stream() })) break;
  expect(isClosed).toBe(true);
});
