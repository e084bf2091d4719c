import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readQueries } from "../../lib/io/read/queries.js";
import { readTaxonomy } from "../../lib/io/read/taxonomy.js";
import { scratch } from "../helpers.js";
import { ads, collect, file, textsOf, workbook, zip } from "./helpers.js";

const FIGURES = ["Clicks", "Impressions"];
const report = (name, ...rows) => [[name, ...FIGURES], ...rows.map((row) => [row, 1, 20])];
const SEARCH_CONSOLE = {
  Countries: report("Country", "France"),
  Filters: [
    ["Filter", "Value"],
    ["Search type", "Web"],
    ["Query", "+hotel"],
    ["Date", "Last 3 months"],
  ],
  Pages: report("Top pages", "https://example.com/rooms"),
  Queries: report("Top queries", "seaside hotel"),
};
const many = (word) => Array.from({ length: 30 }, (_, i) => `${word} ${i}`);
const column = (...cells) => cells.map((cell) => [cell]);

const zipped = (tables) =>
  zip(Object.fromEntries(Object.entries(tables).map(([name, rows]) => [`${name}.csv`, rows.join("\n")])));

describe.each([
  ["a workbook", workbook],
  ["a zip archive", zipped],
])("%s", (_, pack) => {
  const read = (tables, options?) => ads(scratch("download", pack(tables)), options);

  test("from Search Console gives its queries, and names the rest", async () => {
    const notices = [];
    expect(await read(SEARCH_CONSOLE, { onNotice: (notice) => notices.push(notice) })).toEqual([
      "seaside hotel",
    ]);
    expect(notices[0]).toMatch(/reading the \w+ "Queries.*, and not "Countries.*"Filters.*"Pages/);
    const batches = await collect(readQueries(file("download", pack(SEARCH_CONSOLE))));
    expect(batches.flatMap(textsOf)).toEqual(["seaside hotel"]);
  });

  test("with no queries does not give its countries instead", async () => {
    expect(await read({ ...SEARCH_CONSOLE, Queries: report("Top queries") })).toEqual([]);
  });

  test("gives the table that has the named column", async () => {
    expect(await read(SEARCH_CONSOLE, { columns: ["Country"] })).toEqual(["France"]);
  });

  test("gives every table with the same columns, in turn", async () => {
    const tables = { May: column("Keyword", ...many("tent")), June: column("keyword", "kayak") };
    expect(await read(tables)).toEqual([...many("tent"), "kayak"]);
  });

  test.each([
    ["other columns", column("Keyword", "kayak"), report("Headline", "Tents")],
    ["no header", report("Headline", "Tents"), many("tent").map((text) => [text, 1, 2])],
    ["unknown columns", report("Zoekvraagje", "hotel"), report("Landstreek", "Frankrijk")],
  ])("is refused if a second table with %s could be the data", async (_, First, Second) => {
    await expect(read({ First, Second })).rejects.toThrow(/could each be the data: "First.*", "Second/);
  });

  test("gives a taxonomy from beside its notes", async () => {
    const Tree = [
      ["id", "path"],
      [1, "Travel"],
    ];
    const { categories } = await readTaxonomy(
      file("a", pack({ Notes: column("Read me", "Version 2"), Tree })),
    );
    expect(categories).toEqual([{ id: "1", path: ["Travel"] }]);
  });
});

test("a zip archive's other files are passed over", async () => {
  const files = {
    "README.txt": 'Thanks,\nand "see, the, rest',
    "logo.png": "\x89PNG",
    "ads.csv": "id,title\n1,Tents",
  };
  expect(await ads(file("a.zip", zip(files)))).toEqual(["1: Tents"]);
});

test("a broken table in a zip archive is not passed over", async () => {
  const files = { "a.csv": "id,title\n1,Tents", "b.csv": 'id,title\n2,"Kayaks' };
  await expect(ads(file("a.zip", zip(files)))).rejects.toThrow("a.zip/b.csv");
});

test("a zip's files are all read, or it is refused, however they are named", async () => {
  const [a, b] = ["id,title\n1,a", "id,title\n2,b"];
  expect(await ads(file("a.zip", zip({ "./a.csv": a, "b.csv": b })))).toEqual(["1: a", "2: b"]);
  await expect(ads(file("a.zip", zip({ "a.csv": a, "b.csv.gz": gzipSync(b) })))).rejects.toThrow("b.csv.gz");
  const twice = Buffer.from(
    zip({ "a.csv": a, "b.csv": b }).toString("latin1").replaceAll("b.csv", "a.csv"),
    "latin1",
  );
  await expect(ads(file("a.zip", twice))).rejects.toThrow("two files named");
});

test("a short sheet that may continue the data without a header stops the reader", async () => {
  const book = workbook({
    A: [
      ["title", "url"],
      ["a", "a.com"],
    ],
    B: [
      ["b", "b.com"],
      ["c", "c.com"],
    ],
  });
  await expect(ads(file("a.xlsx", book))).rejects.toThrow("could each be the data");
});
