import { expect, test } from "vitest";
import { readKeywords } from "../../lib/index.js";
import { textOfAd } from "../../lib/io/read/ad-objects.js";
import { readDocuments } from "../../lib/io/read/documents.js";
import { readQueries } from "../../lib/io/read/queries.js";
import { ads, collect, file, textsOf } from "./helpers.js";

const csv = (text, options?) => ads(file("a.csv", text), options);
const jsonl = (...records) => ads(file("a.jsonl", records.map((own) => JSON.stringify(own)).join("\n")));

test.each(
  "advertiser|Advertiser name|Brand|g:brand|page_name|Page name|adomain|Vendor|Marke|Annonceur|広告主".split(
    "|",
  ),
)("the column %s is the advertiser", async (name) => {
  expect(await csv(`${name},Title\nAcme,Boots\n,Hats\nAcme,\nN/A,Caps`)).toEqual([
    "Boots|||Acme",
    "Hats",
    "|||Acme",
    "Caps",
  ]);
});

test.each(["advertiser_id", "page_id", "Brand ID", "Brand safety"])("the column %s is not", async (name) => {
  expect(await csv(`${name},Title\nAcme,Boots`)).toEqual(["Boots"]);
});

test("records give their lists and nested fields, each name once", async () => {
  expect(
    await jsonl(
      { id: 1, adomain: ["a.com", "b.com"], price: 1.5 },
      { id: 2, title: "Boots", page_name: "Acme", snapshot: { page_name: "Acme" } },
      { id: 3, name: "Hats", brands: [{ id: 9, name: "Acme" }], advertiser: { id: 4, name: "Zed" } },
      { id: 4, title: "Caps", adomain: [] },
      { id: 5, blurb: "Socks", brand: "Acme" },
    ),
  ).toEqual(["1: |||a.com, b.com", "2: Boots|||Acme", "3: Hats|||Acme, Zed", "4: Caps", "5: Socks|||Acme"]);
});

test("a feed's brand is read", async () => {
  const feed = "<rss><item><title>Boots</title><g:brand>Acme</g:brand></item></rss>";
  expect(await ads(file("a.xml", feed))).toEqual(["Boots|||Acme"]);
});

test.each([
  ["an unknown column of text", "id,Blurb\n1,Boots\n2,Hats"],
  ["a description that is shorter", "Description\nBoots\nHats"],
  ["a total", "Title,Campaign,Clicks\nBoots,a,1\nHats,a,2\nTotal,,3"],
  ["variants", "Handle,Title,Option1 Value\nx,Boots,S\nx,,M\ny,Hats,S"],
])("an advertiser beside %s changes nothing else", async (_, table) => {
  const lines = table.split("\n").map((line, i) => `${line},${i ? `Acme Trading Number ${i}` : "Brand"}`);
  const found = await csv(lines.join("\n"));
  expect(found.map((text) => text.replace(/\|+Acme Trading Number \d$/, ""))).toEqual(await csv(table));
  expect(found.filter((text) => text.includes("Acme"))).toHaveLength(2);
});

test("its name in a report's title is no header", async () => {
  expect(await csv("Advertiser,Acme\n\nTitle,Campaign,Clicks,Cost\nBoots,a,1,2")).toEqual(["Boots"]);
});

test("a table or a bid with nothing else is read by its advertiser", async () => {
  expect(await csv("Advertiser\nAcme")).toEqual(["|||Acme"]);
  // The third row adds up the first two by chance.
  expect(await csv("Advertiser,Spend\nA,1\nB,2\nC,3\nTotal,6")).toEqual(["|||A", "|||B", "|||C"]);
  expect(await jsonl({ id: "1", impid: "top", crid: "abc", adomain: ["a.com"] })).toEqual(["1: |||a.com"]);
  await expect(csv("Brand,Pitch,Blurb\nAcme,Warm boots,Dry feet")).rejects.toThrow("--column");
});

test("named columns are the only ones read", async () => {
  const table = "Title,Brand\nBoots,Acme";
  expect(await csv(table, { columns: ["Title"] })).toEqual(["Boots"]);
  expect(await csv(table, { columns: ["Brand", "Title"] })).toEqual(["Boots|||Acme"]);
  expect(await csv(table, { columns: ["Brand"] })).toEqual(["|||Acme"]);
});

test("a document has its advertiser, unless that is its label", async () => {
  const read = async (options) =>
    (await collect(readDocuments(file("a.csv", "Title,Brand,Category\nBoots,Acme,Shoes"), options))).flatMap(
      textsOf,
    );
  expect(await read({})).toEqual(["Boots|||Acme"]);
  expect(await read({ labelColumn: "Brand" })).toEqual(["Boots"]);
});

test("keywords and queries have none", async () => {
  const report = () => file("a.csv", "Keyword,Brand\nboots,Acme");
  expect(await collect(readKeywords(report(), {}))).toEqual([["boots"]]);
  expect((await collect(readQueries(report()))).flatMap(textsOf)).toEqual(["boots"]);
  expect((await collect(readQueries(report(), { columns: ["Brand"] }))).flatMap(textsOf)).toEqual(["Acme"]);
});

test("a name keeps its punctuation, and a domain loses its query", async () => {
  const found = await jsonl(
    { brand: "#1 Guess? Jeans" },
    { brand: "H&amp;M" },
    { brand: "a.com/?utm_source=x" },
  );
  expect(found).toEqual(["|||#1 Guess? Jeans", "|||H&M", "|||a.com/"]);
});

test("an object has a fourth field only if it has an advertiser", () => {
  expect(textOfAd({ advertiser: ["a.com", "Acme"] })).toBe("\x1f\x1f\x1fa.com, Acme");
  for (const advertiser of ["", [], [""], null]) {
    expect(textOfAd({ title: "a", advertiser })).toBe("a");
    expect(textOfAd({ title: "a", url: "b", advertiser })).toBe("a\x1f\x1fb");
  }
  for (const advertiser of [5, [5]])
    expect(() => textOfAd({ advertiser })).toThrow("an ad's advertiser must be");
});
