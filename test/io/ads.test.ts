import { describe, expect, test } from "vitest";
import { readAds } from "../../lib/io/read/ads.js";
import { ads, collect, file, fixture, textsOf } from "./helpers.js";

const csv = (text, options?) => ads(file("ads.csv", text), options);

test.each([
  ["search-terms.csv", ["emergency plumber near me", "total gym resistance bands", "café espresso machine"]],
  ["keywords.csv", ["dog food delivery", "cat litter", "aquarium filter"]],
  [
    "responsive-ads.csv",
    [
      "700000000001: Car Insurance Quotes Switch and Save|Cover for new drivers. Get a quote today.|https://example.com/car-insurance",
      "700000000002: Memory Foam Mattresses|Sleep on it for 100 nights.|https://example.com/mattresses",
      "700000000003: ",
    ],
  ],
  [
    "excel-semicolons.csv",
    [
      "007: Crème brûlée torch|Kitchen blowtorch – refillable",
      "008: =HYPERLINK(1) running shoes|Light trainers, all sizes",
    ],
  ],
  [
    "merchant-feed.xml",
    [
      "A-1: Waxed canvas backpack|Roomy & waterproof|https://example.com/a-1",
      "A-2: Cast iron skillet|Pre-seasoned, 26 cm|https://example.com/a-2",
    ],
  ],
  [
    "awkward-ads.txt",
    [
      "constructor toString __proto__ hasOwnProperty",
      "",
      "qzxv wvvkj xxqpl",
      "🏖️ ＢＥＡＣＨ ＨＯＴＥＬ",
      "no newline after this hotel ad",
    ],
  ],
])("reads %s", async (name, expected) => {
  expect(await ads(fixture(name))).toEqual(expected);
});

describe("plain text", () => {
  test("answers a slow pipe line by line", async () => {
    let sent = 0;
    async function* stream() {
      for (const line of ["a\n", "beach hotel\n", "car\n"]) {
        sent++;
        yield Buffer.from(line);
      }
    }
    const seen = [];
    for await (const batch of readAds({ name: "pipe", stream: stream() }))
      seen.push([sent, ...textsOf(batch)]);
    expect(seen).toEqual([
      [1, "a"],
      [2, "beach hotel"],
      [3, "car"],
    ]);
  });

  test.each([
    ["title\nshoes, red\n", ["title", "shoes, red"]],
    ['{"title":"x"}\nshoes\n', ['{"title":"x"}', "shoes"]],
    ["[cat litter]\n{KeyWord:x}\n", ["[cat litter]", "x"]],
    ["one\rtwo\r", ["one", "two"]],
    ["one\rstill one\ntwo\nthree\n", ["one still one", "two", "three"]],
    ["", []],
  ])("keeps %j as lines", async (text, expected) => {
    expect(await ads(file("ads.txt", text))).toEqual(expected);
  });

  test("a header makes it a table, unless the format is given", async () => {
    const text = "id\ttitle\n1\tshoes\n";
    expect(await ads(file("feed.txt", text))).toEqual(["1: shoes"]);
    expect(await ads(file("feed.txt", text), { inputFormat: "txt" })).toEqual(["id title", "1 shoes"]);
  });
});

describe("columns", () => {
  test.each([
    ["older text ads", "Ad,Description line 1,Description line 2,Display URL\na,b,c,d.com", ["a|b c|d.com"]],
    [
      "Keyword Planner",
      "Keyword Stats\nMay 2026\nKeyword\tCurrency\tAvg. monthly searches\nred shoes\tUSD\t50",
      ["red shoes"],
    ],
    [
      "a search term beside its keyword",
      "Keyword,Search term,Final URL\nshoes,red shoes,x.com",
      ["red shoes"],
    ],
    [
      "an Editor file of ads and keywords",
      "Campaign,Keyword,Headline 1,Final URL\nA,[socks],,x.com\nA,,Boots,y.com\nA,,,",
      ["socks", "Boots||y.com", ""],
    ],
    [
      "a Microsoft bulk file",
      'Type,Id,Name,Title,Text,Headline\nFormat Version,,6.0,,,\nText Ad,1,,Tents,Stay dry,\nResponsive Search Ad,2,,,,"[{""text"":""Kayaks"",""pinnedField"":""Headline1""},{""text"":""Canoes""}]"',
      ["", "1: Tents|Stay dry", "2: Kayaks Canoes"],
    ],
    ["headlines in their numbers' order", "Headline 10,Headline 2\nb,a", ["a b"]],
    ["the one column beside an id", "id,blurb\n1,shoes", ["1: shoes"]],
    ["one column with unquoted commas", "title\nshoes, red\nsocks, blue", ["shoes, red", "socks, blue"]],
    ["a title that is a column's name", "Keywords\nKeyword,Campaign\nshoes,A", ["shoes"]],
    ["no category as text", "category,title\nTravel,shoes", ["shoes"]],
  ])("finds %s", async (_, text, expected) => {
    expect(await csv(text)).toEqual(expected);
  });

  test("lists the columns when the text is ambiguous", async () => {
    await expect(csv("id,foo,bar\n1,a,b")).rejects.toMatchObject({
      code: "MISSING_COLUMN",
      message: expect.stringContaining('"id", "foo", "bar"'),
    });
    await expect(csv("red shoes\nblue socks")).rejects.toThrow("--column");
    await expect(csv("title\na", { columns: ["body"] })).rejects.toThrow('no column "body"');
  });

  test("takes chosen columns in any case, and says which it used", async () => {
    const notices = [];
    expect(
      await csv("Foo;Bar;title\na;b;c", { columns: ["bar", "FOO"], onNotice: (m) => notices.push(m) }),
    ).toEqual(["b a"]);
    expect(notices).toEqual(['ads.csv: using columns "Bar", "Foo"']);
  });

  test("gives kept cells as data that can be posted to a thread", async () => {
    const [batch] = await collect(
      readAds(file("a.csv", "id,title,category\n007,<b>x</b>,A > B\n"), { keepColumns: true }),
    );

    expect(structuredClone(batch)).toMatchObject({
      ids: ["007"],

      header: ["id", "title", "category"],
      cells: [["007", "<b>x</b>", "A > B"]],
    });
  });
});

describe("totals", () => {
  const report = "Keyword,Match type,Campaign,Impr.\nshoes,Exact,Spring,5\n";
  test.each([
    "Total,,,5",
    "Overall total,--,--,5",
    ",,Total: Account,5",
    "Total: Anything new,,,5",
    "©2026 Microsoft Corporation. All rights reserved.",
  ])("drops %s", async (row) => expect(await csv(report + row)).toEqual(["shoes"]));

  test.each(["Total Care Toothpaste", "total", "Total: the oil that lasts"])(
    "keeps the keyword %s",
    async (text) => {
      expect(await csv(`${report}${text},Exact,Spring,900`)).toEqual(["shoes", text]);
      expect(await csv(`title\nshoes\n${text}`)).toEqual(["shoes", text]);
    },
  );

  test("keeps a campaign called Total", async () => {
    expect(await csv(`${report}socks,Exact,Total,5`)).toEqual(["shoes", "socks"]);
  });

  test("among bare numbers, a total adds up", async () => {
    expect(await csv("Keyword,Clicks\na,5\ntotal,2\nb,4\nTotal,11")).toEqual(["a", "total", "b"]);
  });
});

test.each([
  ["{keyword:Cheap Hotels} in {LOCATION(City):Town}", "Cheap Hotels in Town"],
  ["Ends in {=COUNTDOWN('2026/05/01 00:00:00')} {CUSTOMIZER.price:$5}", "Ends in $5"],
  ["{Best} shoes", "{Best} shoes"],
  ["<p>one</p><p>caf&eacute; <b>t</b>wo</p>", "one café two"],
  ["kids <12 & adults >65, R&D", "kids <12 & adults >65, R&D"],
])("reads the markup in %s", async (text, expected) => {
  expect(await csv(`title\n${text}`)).toEqual([expected]);
});
