import { existsSync, readFileSync } from "node:fs";
import { Writable } from "node:stream";
import { beforeAll, expect, test } from "vitest";
import { openModel } from "../../lib/index.js";
import { SHOP } from "../corpora.js";
import { built, run, scratch } from "../helpers.js";

const CSV = "id,title,cost\n1,optical sensor,3\n2,beach resort,4\n3,qqq,5\n4,day spa,6\n";
const ads = scratch("ads.csv", CSV);

let path;
let model;
beforeAll(async () => {
  path = await built({ docs: SHOP });
  model = openModel(path);
});

test.each(["csv", "tsv", "json", "jsonl"])(
  "writes the %s file that the command writes",
  async (extension) => {
    const [ours, theirs] = [scratch(`out.${extension}`), scratch(`out.${extension}`)];
    await model.classifyFile(ads, { out: ours, keepColumns: true, top: 2 });
    expect(run(["classify", ads, "-m", path, "--out", theirs, "--keep-columns", "--top", "2"]).status).toBe(
      0,
    );
    expect(readFileSync(ours, "utf8")).toContain("beach resort");
    expect(readFileSync(ours, "utf8")).toBe(readFileSync(theirs, "utf8"));
  },
);

test("counts the rows, and the ads of each category", async () => {
  expect(await model.classifyFile(ads, { out: scratch("out.csv") })).toMatchObject({
    rows: 4,
    topics: [
      { path: ["Travel", "Hotels"], count: 2 },
      { path: ["Tech", "Mice"], count: 1 },
    ],
  });
});

test("gives a stream chunks that it may keep, from any iterable of ads", async () => {
  const many = Array.from({ length: 5000 }, (_, i) => ({ id: `a"${i}`, title: SHOP[i % SHOP.length].title }));
  const chunks = [];
  const out = new Writable({
    write(chunk, _, done) {
      chunks.push(chunk);
      done();
    },
  });
  await model.classifyFile(many.values(), { out, format: "json", explain: true });
  const expected = model.classifyBatch(many, { explain: true });
  expect(JSON.parse(Buffer.concat(chunks).toString())).toEqual(expected);
  expect(JSON.parse(model.classifyBatchJson(many, { explain: true }))).toEqual(expected);
  expect(JSON.parse(model.classifyBatchJson([]))).toEqual([]);
});

test("overwrites neither its input nor its model, and leaves no file after a bad ad", async () => {
  for (const out of [ads, path])
    await expect(model.classifyFile(ads, { out })).rejects.toThrow("which is an input");
  expect(readFileSync(ads, "utf8")).toBe(CSV);
  const out = scratch("out.csv");
  await expect(model.classifyFile([...Array(2000).fill("spa"), { title: 5 }], { out })).rejects.toThrow(
    "ads[2000]: an ad's title must be a string",
  );
  expect(existsSync(out)).toBe(false);
});

test.each([[undefined], [{}], [{ out: 5 }], [{ out: "-", format: "xml" }], [{ out: "-", threads: 0 }]])(
  "refuses the options %j",
  async (options) => {
    await expect(model.classifyFile(ads, options)).rejects.toMatchObject({ code: "INVALID_OPTION" });
  },
);
