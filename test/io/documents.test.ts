import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readDocuments } from "../../lib/io/read/documents.js";
import { hasShared, shared } from "../helpers.js";
import { collect, file, fixture, textsOf } from "./helpers.js";

async function documents(source, options?) {
  const batches = await collect(readDocuments(source, options));
  return batches.flatMap((batch) => textsOf(batch).map((text, i) => [text, ...batch.labels[i]]));
}

test.each([
  ["d.txt", "__label__A>B __label__7 red shoes\n\n"],
  ["d.train", "red shoes __label__A>B\t__label__7"],
  ["d.jsonl", '{"title":"red shoes","categories":[["A","B"],7]}'],
  ["d.csv", "Category 1;Category 2;Text\n A > B ;7;red shoes"],
  ["d.txt", 'label\ttext\n["A > B","7"]\tred shoes'],
])("reads several labels from %s", async (name, text) => {
  expect(await documents(file(name, text))).toEqual([["red shoes", "A > B", "7"]]);
});

test("takes the label from a chosen column, and never reads it as text", async () => {
  const text = "iab_id,category,title\n12,Travel,hotel";
  expect(await documents(file("d.csv", text), { labelColumn: "IAB ID" })).toEqual([["hotel", "12"]]);
  await expect(documents(file("d.csv", "id,title\n1,a"))).rejects.toThrow('no column "category"');
});

test("reports rows with no label", async () => {
  const notices = [];
  const found = await documents(file("d.csv", "category,title\nA,a\n,b\n"), {
    onNotice: (m) => notices.push(m),
  });
  expect(found).toEqual([["a", "A"]]);
  expect(notices.at(-1)).toContain("the first is line 3");
});

test("reads Curlie from a file or a pipe, without World", async () => {
  const path = fixture("curlie-dump.tar.gz");
  const expected = [
    [
      'Seaside Inn|Rooms by the "old" harbour.|https://example.com/a',
      "Recreation > Travel > Lodging > Hotels and Motels",
    ],
    ["Trail Notes|Hiking diaries.|https://example.com/b", "Recreation > Travel > Travelogues"],
  ];
  expect(await documents(path)).toEqual(expected);
  expect(await documents(file("standard input", readFileSync(path)))).toEqual(expected);
  expect((await documents(path, { keepWorldAndRegional: true }))[2][1]).toBe("World > Deutsch > Freizeit");
});

test.each([200, 700, 1300])("reports a Curlie archive cut at byte %i", async (size) => {
  const archive = gunzipSync(readFileSync(fixture("curlie-dump.tar.gz")));
  await expect(documents(file("dump.tar", archive.subarray(0, size)))).rejects.toMatchObject({
    name: "AdtopicError",
  });
});

test("reads DMOZ, old and new", async () => {
  const rdf = `<?xml version="1.0"?><RDF><Topic r:id="Top/Fine_Arts"><catid>2</catid></Topic>
    <ExternalPage about="a.org"><d:Title>A</d:Title><d:Description>Glass &amp; clay</d:Description></ExternalPage>
    <ExternalPage about="b.org"><d:Title>B</d:Title><topic>Top/Games</topic></ExternalPage>
    <ExternalPage about="c.org"><d:Title>C</d:Title><topic>Top/Regional/Europe</topic></ExternalPage></RDF>`;
  expect(await documents(file("content.rdf.u8", rdf))).toEqual([
    ["A|Glass & clay|a.org", "Fine Arts"],
    ["B||b.org", "Games"],
  ]);
});

test.skipIf(!hasShared).each([
  ["dmoz/content.rdf.u8", 68],
  ["corpora/mwpd-gs1/train.tsv", 10_012],
  ["corpora/naics-2012/train.tsv", 15_484],
  ["corpora/odp-2level/train.tsv", 28_583],
  ["real-ads.tsv", 397],
])("reads every document of %s", async (path, count) => {
  expect(await documents(shared(path))).toHaveLength(count);
});

test("leaves out the repeated header of files joined end to end", async () => {
  const text = "category,title\nA,hotel\nCategory,Title\nB,title";
  expect(await documents(file("d.csv", text))).toEqual([
    ["hotel", "A"],
    ["title", "B"],
  ]);
});

test("reads the description of a Shopify export", async () => {
  const text = "Handle,Title,Body (HTML),Category\nx,Aurora,<p>dog food</p>,Pets";
  expect((await documents(file("d.csv", text)))[0][0]).toMatch(/Aurora.*dog food/);
});
