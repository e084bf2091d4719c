import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { holdInMemory } from "../../lib/io/bytes/random-access.js";
import { readAds } from "../../lib/io/read/ads.js";
import { readDocuments } from "../../lib/io/read/documents.js";
import { readQueries } from "../../lib/io/read/queries.js";
import { readTaxonomy } from "../../lib/io/read/taxonomy.js";
import { readWordVectors } from "../../lib/io/read/word-vectors.js";
import { scratch } from "../helpers.js";
import { ads, collect, file, fixture, textsOf, zip } from "./helpers.js";

/** The table that pyarrow, Polars and DuckDB wrote into the fixtures, with typed dates, decimals and a NaN. */
const JSON_LINES = `{"id":9007199254740993,"title":"Seaside hotel rooms","cost":1.5,"ctr":0.1,"day":"2026-05-01","seen":"2026-05-01T09:30:00.000Z","at":"09:30:00.000","live":true,"tags":["a","b"],"ids":[9007199254740993,1],"price":12.50,"ad":{"key":null,"note":null},"assets":[{"text":"Kayaks"}]}
{"id":-7,"title":"Café au lait 🙂","ctr":2.0,"live":false,"tags":[],"price":-0.05,"ad":{"key":12345678901234567890123,"note":"x"}}
{"day":"1969-12-31","ids":[null],"ad":{"note":"y"},"assets":[]}
`;
const SAMPLE = readFileSync(fixture("pyarrow-snappy.parquet"));

function parquet(columns, options = {}) {
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  return Buffer.from(parquetWriteBuffer({ columnData, ...options }));
}

async function tableOf(source) {
  const batches = await collect(readAds(source, { keepColumns: true }));
  return [batches[0].header, ...batches.flatMap((batch) => batch.cells)];
}

test.each([
  ["pyarrow's file", () => fixture("pyarrow-snappy.parquet")],
  ["Polars's file", () => fixture("polars-zstd.parquet")],
  ["DuckDB's file", () => fixture("duckdb-gzip.parquet")],
  ["a pipe", () => file("standard input", SAMPLE, 3)],
  ["a gzipped file", () => scratch("a.parquet.gz", gzipSync(SAMPLE))],
  ["a zipped file", () => scratch("a.zip", zip({ "a.parquet": SAMPLE }))],
])("%s gives the cells of the same records in JSON Lines", async (_, source) => {
  expect(await tableOf(source())).toEqual(await tableOf(file("a.jsonl", JSON_LINES)));
});

test("keeps the order of columns that are named by numbers", async () => {
  const columnData = ["title", "2026", "1"].map((name) => ({ name, data: ["a"] }));
  const source = file("a.parquet", parquet({}, { columnData }));
  const [{ header }] = await collect(readAds(source, { keepColumns: true }));
  expect(header).toEqual(["title", "2026", "1"]);
});

test("has no totals", async () => {
  const table = parquet({ keyword: ["tents", "kayaks", "Total"], clicks: [1, 2, 3] });
  expect(await ads(file("a.parquet", table))).toEqual(["tents", "kayaks", "Total"]);
});

test("is read by every job that reads a table", async () => {
  const [documents] = await collect(readDocuments(file("a", parquet({ text: ["inn"], label: ["Travel"] }))));
  expect([textsOf(documents), documents.labels]).toEqual([["inn"], [["Travel"]]]);
  const [queries] = await collect(readQueries(file("a", parquet({ query: ["inn"], count: [7n] }))));
  expect([textsOf(queries), [...queries.counts]]).toEqual([["inn"], [7]]);
  const { categories } = await readTaxonomy(file("a", parquet({ id: [1n], path: ["Travel"] })));
  expect(categories).toEqual([{ id: "1", path: ["Travel"] }]);
  await expect(collect(readWordVectors(file("a", SAMPLE)))).rejects.toThrow("is not a text file");
});

test.each([7, 40])("streams row groups of %i long rows, in slices and in order", async (rowGroupSize) => {
  const numbers = Array.from({ length: 40 }, (_, row) => `${row}`);
  const table = parquet(
    { title: numbers, notes: numbers.map((row) => row.padEnd(2 ** 19)) },
    { rowGroupSize },
  );
  const batches = await collect(readAds(scratch("a.parquet", table)));
  expect(batches.map(textsOf)).toEqual(numbers.map((row) => [row]));
});

test("names a file that is cut short, or is no Parquet", async () => {
  await expect(ads(scratch("a.parquet", SAMPLE.subarray(0, -9)))).rejects.toThrow(/a.parquet is a damaged/);
  await expect(ads(file("a.parquet", "title\ntents\n"))).rejects.toThrow("does not start as a Parquet file");
  expect(await ads(file("a.txt", "PAR1\nPAR16 bulbs\n"))).toEqual(["PAR1", "PAR16 bulbs"]);
});

test("a wrong byte gives every row or an error of one line, wherever it is", async () => {
  for (let at = 5; at < SAMPLE.length; at += 13) {
    const outcome = await ads(file("a.parquet", SAMPLE.with(at, SAMPLE[at] ^ 0x55))).then(
      (rows) => `${rows.length} rows`,
      ({ name, message }) => `${name}: ${message}`,
    );
    expect(outcome, `byte ${at}`).toMatch(/^(3 rows|AdtopicError: .*)$/);
  }
});

test("checks a page against its checksum", async () => {
  const bytes = readFileSync(fixture("pyarrow-checksums.parquet"));
  expect(await ads(file("a.parquet", bytes))).toEqual(["tents"]);
  bytes[bytes.indexOf("tents")] ^= 1;
  await expect(ads(file("a.parquet", bytes))).rejects.toThrow('"title" has a page with a wrong checksum');
});

test("refuses a pipe that is too large to hold", async () => {
  const chunk = Buffer.alloc(2 ** 20);
  async function* endless() {
    for (;;) yield chunk;
  }
  await expect(holdInMemory("a pipe", endless())).rejects.toThrow("is over 512 MiB");
});
