// An ad's text is the same through every interface, and holds only what its reader sees.
import fc from "fast-check";
import { expect, test } from "vitest";
import { STARTER_MODEL } from "../../lib/index.js";
import { visibleText, visibleTexts } from "../../lib/io/read/ads/markup.js";
import { ANALYZERS } from "../../lib/text/analyzer.js";
import { joinFields, packTexts, textAt } from "../../lib/text/text-batch.js";
import { opened, pathOf, run, scratch, workspace } from "../helpers.js";

const model = workspace().open(STARTER_MODEL);
const visible = (text) => visibleText(text, ANALYZERS.english).replace(/ +/g, " ").trim();
const TAGS = "?utm_source=google&utm_medium=cpc&utm_campaign=brand_remarketing";
const CLEAN = { title: "Summer Dresses", description: "New styles & more", url: "https://example.com/new" };
const MARKED = {
  title: "{KeyWord:Summer Dresses}",
  description: '<div class="software hosting">New styles &amp; more</div>',
  url: CLEAN.url + TAGS,
};

test("markup and tracking tags change no result of the library or the command", async () => {
  const expected = model.classify(CLEAN);
  expect(model.classify(MARKED)).toEqual(expected);
  expect(model.classifyBatch([MARKED])).toEqual([expected]);
  expect(await model.classifyBatchAsync([MARKED], { threads: 1 })).toEqual([expected]);
  expect(JSON.parse(run(["classify", scratch("a.jsonl", JSON.stringify(MARKED))]).stdout)).toEqual(expected);

  const [clean, marked] = [CLEAN, MARKED].map((ad) => Object.values(ad).join(" "));
  for (const { stdout } of [run(["classify", "--text", marked]), run(["classify"], { input: marked })])
    expect(JSON.parse(stdout)).toEqual(model.classify(clean));
  const [plain, tagged] = await Promise.all([CLEAN, MARKED].map((ad) => model.indexAds([ad])));
  expect(tagged.match(marked).matches[0].score).toBe(plain.match(clean).matches[0].score);
});

test("an advertiser alone is an ad, to the library, the command and an inventory", async () => {
  const advertiser = ["Harbour Hotels", "resorts.example"];
  const expected = model.classify({ advertiser });
  expect(pathOf(expected)).toMatch(/^Travel/);
  const bids = scratch("bids.jsonl", JSON.stringify({ adomain: advertiser }));
  expect(JSON.parse(run(["classify", bids]).stdout)).toEqual(expected);
  const inventory = await model.indexAds(bids);
  expect(inventory.match("a hotel by the sea").matches[0].text).toBe("Harbour Hotels, resorts.example");
});

test("a build and a measure read documents as ads are read", async () => {
  const docsOf = (ad) => [
    { ...ad, category: "Fashion" },
    { title: "google ads", category: "Software" },
  ];
  const [clean, marked] = await Promise.all([CLEAN, MARKED].map((ad) => opened({ docs: docsOf(ad) })));
  expect(marked.info().terms).toBe(clean.info().terms);
  expect(await clean.evaluate(docsOf(MARKED))).toEqual(await clean.evaluate(docsOf(CLEAN)));
});

test('a word of another script after "test" is text', async () => {
  const docs = [
    { title: "корм для собак", category: "Pets" },
    { title: "отель у моря", category: "Travel" },
  ];
  expect(
    pathOf((await opened({ docs, method: "auto", analyzer: "standard" })).classify("test корм для собак")),
  ).toBe("Pets");
});

test("only the plain analyzer keeps whole URLs", async () => {
  const docs = [
    { url: "a.com/?kind=hotel", category: "Travel" },
    { url: "a.com/?kind=dog", category: "Pets" },
  ];
  const ad = { url: "b.org/#hotel" };
  expect(pathOf((await opened({ docs, analyzer: "plain" })).classify(ad))).toBe("Travel");
  expect(pathOf((await opened({ docs, analyzer: "standard" })).classify(ad))).toBeUndefined();
});

test.each([
  ["see https://a.com/p?x=1#top today", "see https://a.com/p today"],
  ["www.a.com#top a.com?utm_source=x a.com/p&utm_source=x", "www.a.com a.com a.com/p"],
  ["Need a car?Call us. #1 in C#, #sale, R&D", "Need a car?Call us. #1 in C#, #sale, R&D"],
  ["Buy {{product.name}} now", "Buy now"],
  [
    joinFields({ url: "a.com?c=summer sale https://b.com/p#x" }),
    joinFields({ url: "a.com https://b.com/p" }),
  ],
  [
    joinFields({ title: "a <b c", description: "d> e" }),
    joinFields({ title: "a <b c", description: "d> e" }),
  ],
])("reads %j", (text, expected) => {
  expect(visible(text)).toBe(expected.trim());
});

test("a batch is read as its texts are one by one", () => {
  const piece = fc.constantFrom(
    "a",
    " ",
    "é",
    "\n",
    "\x1f",
    "<b>",
    "<",
    "&amp;",
    "&nGt;",
    "&",
    "{keyword:x}",
    "a.com/",
    "?q=1",
    "#",
  );
  const texts = fc.array(fc.string({ unit: piece }), { minLength: 1 });
  fc.assert(
    fc.property(texts, (list) => {
      const batch = visibleTexts(packTexts(list), ANALYZERS.english);
      expect(list.map((_, i) => textAt(batch, i))).toEqual(
        list.map((text) => visibleText(text, ANALYZERS.english)),
      );
    }),
    { seed: 3, numRuns: 300 },
  );
});

test.each([
  "(not set)",
  " #N/A",
  "#BEZUG!",
  "#ССЫЛКА!",
  "Untitled-1",
  "TEST ad 2",
  "Your text here",
  { title: "Untitled", description: "(not set)" },
])("the placeholder %j gets no category", (ad) =>
  expect(model.classify(ad)).toMatchObject({ categories: [], reason: "no-known-words" }),
);

test.each([
  "pregnancy test",
  "test drive",
  "#sale shoes",
  "(new) tea set",
  { title: "Untitled", description: "oil painting" },
])("%j is no placeholder", (ad) => expect(model.classify(ad).categories).toHaveLength(1));
