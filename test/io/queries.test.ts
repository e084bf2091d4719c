import { expect, test } from "vitest";
import { readQueries } from "../../lib/io/read/queries.js";
import { parseCount } from "../../lib/io/tables/counts.js";
import { collect, file, fixture, textsOf } from "./helpers.js";

async function queries(source) {
  const batches = await collect(readQueries(source));
  return batches.flatMap((batch) => textsOf(batch).map((text, i) => `${text}=${batch.counts?.[i] ?? 1}`));
}

test("weights a report by its impressions", async () => {
  expect(await queries(fixture("search-terms.csv"))).toEqual([
    "emergency plumber near me=1204",
    "total gym resistance bands=88",
    "café espresso machine=7",
  ]);
  expect(await queries(fixture("keywords.csv"))).toEqual(["dog food delivery=410", "cat litter=2900"]);
});

test.each(["q.txt", "q.csv"])("a number in a query of %s is no count", async (name) => {
  expect(await queries(file(name, "lotto pick 3\nloans under 10,000\n4 wheelers\n"))).toEqual([
    "lotto pick 3=1",
    "loans under 10,000=1",
    "4 wheelers=1",
  ]);
});

test.each([
  ["q.txt", "lotto pick 3\t1204\n\nspa\t7\ncar\n"],
  ["q.txt", '"lotto pick 3"\t1,204\t\r\nspa\t7\t\r\ncar\t1\t\r\n'],
  ["q.txt", "lotto pick 3,1204\nspa,7\ncar,1"],
  ["q.tsv", "1204\tlotto pick 3\n7\tspa\n1\tcar"],
  ["q.csv", 'lotto pick 3,"1,204"\nspa,7\ncar,1\nTotal,1212'],
  ["q.txt", "Count\tQuery\n1204\tlotto pick 3\n7\tspa\n1\tcar"],
  ["q.csv", "Keyword;Avg. monthly searches\nlotto pick 3;1.204\nspa;7\nnever;0\ncar;1"],
  ["q.jsonl", '{"query":"lotto pick 3","count":1204}\n{"query":"spa","count":7}\n{"query":"car"}'],
])("reads counts from %s holding %j", async (name, text) => {
  expect(await queries(file(name, text))).toEqual(["lotto pick 3=1204", "spa=7", "car=1"]);
});

test("does not guess", async () => {
  await expect(queries(file("q.tsv", "101\tspa\n102\tcar\n"))).rejects.toThrow("counts or ids");
  await expect(queries(file("q.csv", "query,count\nspa,many\n"))).rejects.toThrow(
    'line 2: "many" is not a count',
  );
  await expect(queries(file("q.csv", "foo,bar\nspa,car\n"))).rejects.toThrow('"foo", "bar"');
});

test.each([
  ["1,234,567", 1234567],
  ["1.204", 1204],
  ["1\u00a0204", 1204],
  ["12,34,567", 1234567],
  ["1,204.50", 1204.5],
  ["12,5", 12.5],
  ["0.125", 0.125],
  ["1e3", 1000],
  ["1K – 10K", 5500],
  ["< 10", 5],
  ["-3", undefined],
  ["", undefined],
  ["2026-03-01", undefined],
])("parses the count %j", (text, count) => {
  expect(parseCount(text)).toBe(count);
});
