import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Writable } from "node:stream";
import { gunzipSync } from "node:zlib";
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from "hyparquet";
import Papa from "papaparse";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { fromBufferPromise } from "yauzl";
import { threadsFor } from "../../lib/api/files/answer-file.js";
import { openModel } from "../../lib/index.js";
import { readAds } from "../../lib/io/read/ads.js";
import { withResultOutput } from "../../lib/io/write/result-output.js";
import { SHOP } from "../corpora.js";
import { built, run, scratch } from "../helpers.js";
import { collect } from "./helpers.js";

vi.mock("node:os", async (original) => ({ ...(await original()), availableParallelism: () => 16 }));

const ads = scratch("ads.csv", "id,title,Impr.,score\n007,optical sensor,3,\n,beach resort,4,x\n9,qqq,5,y\n");

let path;
let model;
beforeAll(async () => {
  path = await built({ docs: SHOP });
  model = openModel(path);
});

const readParquet = async (file) => parquetReadObjects({ file: await asyncBufferFromFile(file) });

/** A file's header and rows, as text. */
async function cellsOf(file) {
  if (file.endsWith(".csv")) return Papa.parse(readFileSync(file, "utf8").trimEnd(), { delimiter: "," }).data;
  const records = await readParquet(file);
  return [
    Object.keys(records[0]),
    ...records.map((row) => Object.values(row).map((cell) => `${cell ?? ""}`)),
  ];
}

async function sheetCells(file, column) {
  const batches = await collect(readAds(file, { keepColumns: true, columns: [column] }));
  return [batches[0].header, ...batches.flatMap((batch) => batch.cells)];
}

async function sheetXml(file) {
  const zip = await fromBufferPromise(readFileSync(file));
  for await (const entry of zip.eachEntry()) {
    if (entry.fileName.endsWith("sheet1.xml"))
      return Buffer.concat(await collect(await zip.openReadStreamPromise(entry))).toString();
  }
}

async function classified(name, options = {}, source = ads) {
  const out = scratch(name);
  await model.classifyFile(source, { out, keepColumns: true, top: 2, explain: true, ...options });
  return out;
}

const TEXT = [{ name: "text", type: "text" }];
const writeRows = (out, format, rows) =>
  withResultOutput(out, format, [], (output) => output.write({ columns: TEXT, rows }));

describe("Parquet", () => {
  test("has the cells of CSV, with numbers as numbers and ids as text", async () => {
    const out = await classified("a.parquet");
    expect(await cellsOf(out)).toEqual(await cellsOf(await classified("a.csv")));
    expect(await readParquet(out)).toMatchObject([
      { row: 1n, id: "007", score: expect.any(Number), reason: null, "Impr.": "3" },
      { row: 2n, id: null, input_score: "x" },
      { row: 3n, category: null, score: null, reason: "no-known-words" },
    ]);
  });

  test("has its columns even without rows", async () => {
    const { schema, num_rows } = await parquetMetadataAsync(
      await asyncBufferFromFile(await classified("a.parquet", {}, [])),
    );
    expect([num_rows, schema[1], schema[5]]).toMatchObject([
      0n,
      { name: "row", type: "INT64" },
      { name: "score", type: "DOUBLE" },
    ]);
  });

  test("is written a row group at a time", async () => {
    const rows = Array.from({ length: 20 }, (_, row) => [`${row}`.padEnd(2 ** 20)]);
    const out = scratch("a.parquet");
    await writeRows(out, "parquet", rows);
    expect((await parquetMetadataAsync(await asyncBufferFromFile(out))).row_groups.length).toBe(3);
    expect((await readParquet(out)).map(({ text }) => Number(text))).toEqual([...rows.keys()]);
  });
});

describe("a workbook", () => {
  test("has the cells of CSV, with numbers as numbers and ids as text", async () => {
    const out = await classified("a.xlsx");
    expect(await sheetCells(out, "title")).toEqual(await cellsOf(await classified("a.csv")));
    expect(await sheetXml(out)).toMatch(/"A2"><v>1<.*"B2" t="inlineStr"><is><t>007<.*"E2"><v>0\./);
  });

  test("keeps every character, and holds no formula", async () => {
    const texts = [
      "=1+1",
      "a\x00\x07\x1f\uffffb",
      "_x0041_x0042_",
      " <b>&amp;\r\n\t",
      "🙂",
      "x".repeat(32_767),
    ];
    const out = scratch("a.xlsx");
    await writeRows(
      out,
      "xlsx",
      texts.map((text) => [text]),
    );
    expect((await sheetCells(out, "text")).flat()).toEqual(["text", ...texts]);
    expect(await sheetXml(out)).not.toMatch(/<f>|[^\t\n -\ufffd]/);
  });

  test.each([
    [() => [["x".repeat(32_768)]], "A2 would have 32768"],
    [() => Array(1_048_576).fill([null]), "at most 1048575 rows"],
  ])("is refused where Excel would cut it, case %#", async (rows, message) => {
    const out = scratch("a.xlsx");
    await expect(writeRows(out, "xlsx", rows())).rejects.toThrow(message);
    expect(readdirSync(dirname(out))).toEqual([]);
  });
});

test.each([
  ["a.csv.gz", "a.csv"],
  ["A.TSV.GZ", "a.tab"],
  ["a.json.gz", "a.json"],
  ["a.parquet.gz", "a.parquet"],
  ["a.gz", "a.jsonl"],
])("%s is %s, gzipped", async (packed, plain) => {
  expect(gunzipSync(readFileSync(await classified(packed)))).toEqual(readFileSync(await classified(plain)));
});

test.each(["a.parquet", "a.xlsx", "a.csv.gz"])("%s appears only if all goes well", async (name) => {
  const out = scratch(name, "old");
  await expect(model.classifyFile([...Array(3000).fill("spa"), { title: 5 }], { out })).rejects.toThrow(
    "title",
  );
  expect([readFileSync(out, "utf8"), readdirSync(dirname(out))]).toEqual(["old", [name]]);
});

test.each(["parquet", "xlsx"])("a stream that fails stops the writing of %s", async (format) => {
  const out = new Writable({ write: (_chunk, _encoding, done) => done(new Error("no room")) });
  await expect(model.classifyFile(Array(20_000).fill("spa"), { out, format })).rejects.toThrow("no room");
});

test.each(["a.xls", "a.ODS", "a.xml", "a.zip", "a.csv.zst", "a.pdf", "a.tar.gz"])(
  "refuses %s",
  async (name) => {
    await expect(classified(name, { format: "csv" })).rejects.toMatchObject({ code: "INVALID_OPTION" });
  },
);

test.each(["a.txt", "a.out", "results", "a.2027-01"])("%s gets JSON Lines", async (name) => {
  expect(readFileSync(await classified(name), "utf8")).toMatch(/^\{"row":1,/);
});

test("a format that is asked for wins, unless the file would not open", async () => {
  expect(readFileSync(await classified("a.csv", { format: "tsv" }), "utf8")).toMatch(/^row\tid/);
  expect(readFileSync(await classified("a.out", { format: "parquet" }), "latin1")).toMatch(/^PAR1/);
  await expect(classified("a.xlsx", { format: "csv" })).rejects.toThrow("its ending says xlsx");
  await expect(classified("a.csv", { format: "parquet" })).rejects.toThrow("its ending says csv");
});

test("Parquet and xlsx get two threads, unless more are asked for", () => {
  expect([threadsFor("a.xlsx", "csv"), threadsFor("a.csv", "parquet")]).toEqual([2, 2]);
  expect([threadsFor("a.csv", "csv"), threadsFor("a.xlsx", "csv", 8)]).toEqual([16, 8]);
});

describe("the command", () => {
  const docs = scratch("docs.csv", "category,text\nTravel,beach resort\n");

  test.each([
    [["suggest", "resort"], "Keyword"],
    [["match", "--ads", ads, "--text", "a beach resort"], "text"],
    [["concept"], "text"],
    [["eval", docs], "hF"],
    [["verify"], "name"],
  ])("%j writes the cells of CSV", async (args, column) => {
    const [csv, parquet, xlsx] = ["a.csv", "a.parquet", "a.xlsx"].map((name) => {
      const out = scratch(name);
      expect(run([...args, "-m", path, "-o", out])).toMatchObject({ status: 0 });
      return out;
    });
    expect(await cellsOf(parquet)).toEqual(await cellsOf(csv));
    expect(await sheetCells(xlsx, column)).toEqual(await cellsOf(csv));
  });

  test.each([
    ["classify", "absent.csv", "-m", "absent.model"],
    ["pool", "absent.csv", "-m", "absent.model"],
    ["build", "--docs", "absent.csv"],
  ])("%s refuses an ending before it opens anything", (...args) => {
    const out = scratch("a.zip");
    const { status, stderr } = run([...args, "-o", out]);
    expect([status, stderr, existsSync(out)]).toEqual([2, expect.stringContaining("cannot write"), false]);
  });

  test("writes the same Parquet with threads", () => {
    const many = scratch("many.txt");
    writeFileSync(many, `${"a beach resort ".repeat(20)}\noptical sensor\n`.repeat(30_000));
    const [one, two] = ["1", "2"].map((threads) => {
      const out = scratch("a.parquet");
      expect(run(["classify", many, "-m", path, "-o", out, "--threads", threads]).status).toBe(0);
      return readFileSync(out);
    });
    expect(one.equals(two)).toBe(true);
  });
});
