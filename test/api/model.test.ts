import { createReadStream, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { beforeAll, describe, expect, test } from "vitest";
import { AdtopicError, buildModel, openModel } from "../../lib/index.js";
import { pathOf, WORKED, workspace } from "../helpers.js";

const space = workspace();
const docs = join(WORKED, "docs.tsv");
const ADS = [
  "beach hotel",
  { id: "007", title: "fresh", description: "roasted coffee" },
  " \t",
  {},
  "zzzzqq",
];
const withCode = (code) => expect.objectContaining({ code, name: "AdtopicError" });

async function collect(results) {
  const all = [];
  for await (const result of results) all.push(result);
  return all;
}

let path;
beforeAll(async () => {
  path = await space.build({ docs, vectors: false });
});

describe.each(["native", "ts"])("a model on the %s engine", (engine) => {
  let model;
  beforeAll(() => {
    model = space.open(path, { engine });
  });

  test("gives each ad one result, in order, with its id or a reason", () => {
    const category = { id: expect.any(String), score: expect.any(Number), confidence: expect.any(Number) };
    expect(model.classifyBatch(ADS)).toEqual([
      { row: 1, categories: [{ ...category, path: ["Travel", "Lodging", "Hotels"] }] },
      { row: 2, id: "007", categories: [{ ...category, path: ["Food", "Coffee"] }] },
      { row: 3, categories: [], reason: "empty" },
      { row: 4, categories: [], reason: "empty" },
      { row: 5, categories: [], reason: "no-known-words" },
    ]);
  });

  test("answers alike one by one, in batches, on threads and from streams", async () => {
    const many = Array.from({ length: 2500 }, (_, i) => ADS[i % ADS.length]);
    const options = { top: 2, explain: true };
    const expected = many.map((ad, i) => ({ ...model.classify(ad, options), row: i + 1 }));
    expect(model.classifyBatch(many, options)).toEqual(expected);
    expect(await model.classifyBatchAsync(many, { ...options, threads: 2 })).toEqual(expected);
    expect(await collect(model.classifyStream(many, options))).toEqual(expected);
    expect(await collect(model.classifyStream(Readable.from(many), options))).toEqual(expected);
  });

  test("streams a file by its path or its bytes", async () => {
    const file = space.write("ads.csv", "id,title\n1,beach hotel\n2,coffee beans\n");
    const expected = model.classifyBatch([
      { id: "1", title: "beach hotel" },
      { id: "2", title: "coffee beans" },
    ]);
    expect(await collect(model.classifyStream(file))).toEqual(expected);
    expect(await collect(model.classifyStream(createReadStream(file)))).toEqual(expected);
    expect(await collect(model.classifyStream(createReadStream(file, "utf8")))).toEqual(expected);
  });

  test("answers an endless source as it comes, and lets go of it", async () => {
    let isReleased = false;
    async function* endless() {
      try {
        for (;;) yield "coffee";
      } finally {
        isReleased = true;
      }
    }
    for await (const { row } of model.classifyStream(endless())) if (row === 3) break;
    expect(isReleased).toBe(true);
  });

  test("reads a very long ad, and a short one after it", () => {
    expect(pathOf(model.classify("roasted café coffee ".repeat(100_000)))).toBe("Food > Coffee");
    expect(pathOf(model.classify("beach hotel"))).toBe("Travel > Lodging > Hotels");
  });

  test("throws from every method once closed, and what it gave stays whole", async () => {
    const closing = openModel(path, { engine });
    const [before, info] = [closing.classify("coffee"), closing.info()];
    const pending = closing.classifyBatchAsync(Array(5000).fill("coffee"));
    closing.close();
    closing.close();
    await expect(pending).rejects.toEqual(withCode("MODEL_CLOSED"));
    await expect(collect(closing.classifyStream(["a"]))).rejects.toEqual(withCode("MODEL_CLOSED"));
    for (const method of ["classify", "related", "suggest", "info"])
      expect(() => closing[method]("coffee")).toThrow(withCode("MODEL_CLOSED"));
    expect(() => closing.classifyBatch([])).toThrow(withCode("MODEL_CLOSED"));
    expect(before).toEqual(model.classify("coffee"));
    expect(info).toEqual(model.info());
  });
});

test.each([
  [(model) => model.classify("a", { top: 0 }), "top must be a whole number from 1 to 1000, not 0"],
  [(model) => model.classify("a", { alpha: "0.5" }), "alpha must be a number from 0 to 1, not '0.5'"],
  [(model) => model.classify({ headline: "spa" }), "an ad must be a string, or an object with a title"],
  [(model) => model.classify({ title: 5 }), "an ad's title must be a string, not 5"],
  [(model) => model.classify(null), "an ad must be"],
  [(model) => model.classifyBatch("hotel"), "ads must be an array"],
])("a wrong argument is named: %#", (call, message) => {
  expect(() => call(space.open(path))).toThrow(message);
});

test("a file that is missing, or is no model, gives a coded error", () => {
  expect(() => openModel(space.path("none"))).toThrow(withCode("FILE_NOT_FOUND"));
  expect(() => openModel(space.folder)).toThrow(AdtopicError);
  expect(() => openModel(docs)).toThrow(withCode("MODEL_DAMAGED"));
  expect(() => openModel(space.write("empty", ""))).toThrow(withCode("MODEL_DAMAGED"));
});

test("a failed build leaves the old model and the inputs as they were", async () => {
  const bad = space.write("bad.csv", "title\nno category here\n");
  const [before, files] = [readFileSync(path), readdirSync(space.folder)];
  await expect(buildModel({ docs: bad, out: path })).rejects.toEqual(withCode("MISSING_COLUMN"));
  await expect(buildModel({ docs: [], out: path })).rejects.toThrow("no labelled documents");
  await expect(buildModel({ docs: bad, out: bad })).rejects.toThrow("which is an input");
  expect(readFileSync(path).equals(before)).toBe(true);
  expect(readdirSync(space.folder)).toEqual(files);
});

test("validation documents are never trained on", async () => {
  const validation = [{ category: "Food > Coffee", title: "zzzzqq" }];
  const model = await space.model({ docs, validation, vectors: false });
  expect(model.classify("zzzzqq").reason).toBe("no-known-words");
});
