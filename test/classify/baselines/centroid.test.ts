import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { madeUpCorpus } from "../../corpora.js";
import { ENGINES, hasShared, pathOf, SHARED, WORKED, workspace } from "../../helpers.js";

const space = workspace();
const PUBLISHED = { method: "centroid", analyzer: "plain", maxPhrase: 1 };
const corpusFile = (corpus, split) => join(SHARED, "data", "corpora", corpus, `${split}.tsv`);
const QUERIES = join(SHARED, "data", "queries.txt");

function expectPairs(actual, expected) {
  expect(actual.map(([name]) => name)).toEqual(expected.map(([name]) => name));
  for (const [i, [, value]] of expected.entries()) expect(Math.abs(actual[i][1] - value)).toBeLessThan(1e-4);
}

function givesTheValuesIn(file, inputs) {
  let path;
  beforeAll(async () => {
    path = await space.build({ ...PUBLISHED, ...inputs });
  });
  test.each(ENGINES)("on the $engine engine $kernel", (engine) => {
    const { related, classify } = JSON.parse(readFileSync(file, "utf8"));
    const model = space.open(path, engine);
    for (const [term, expected] of Object.entries(related)) {
      expectPairs(model.related(term, { top: expected.length }).map(Object.values), expected);
    }
    for (const { text, best, ...settings } of classify) {
      for (const exact of [false, true]) {
        const { categories } = model.classify(text, { ...settings, top: best.length, exact });
        expectPairs(
          categories.map(({ path, score }) => [path.join(" > "), score]),
          best,
        );
      }
    }
  });
}

describe("the worked example's values", () => {
  givesTheValuesIn(join(WORKED, "expected.json"), {
    docs: join(WORKED, "docs.tsv"),
    queries: join(WORKED, "queries.txt"),
    minF: 2,
    minCo: 2,
  });
});

test("categories that score 0 are not listed, and a word in every document is worth nothing", async () => {
  const docs = [
    { category: "A", title: "red apple" },
    { category: "B", title: "red brick" },
  ];
  const model = await space.model({ ...PUBLISHED, docs });
  expect(model.classify("red apple", { top: 5 }).categories).toMatchObject([{ path: ["A"], score: 1 }]);
  expect(model.classify("red")).toEqual({ row: 1, categories: [], reason: "no-known-words" });
});

test("among thousands of categories, the shortcut keeps the exact winners and their scores", async () => {
  const shape = { branches: 50, leaves: 50, each: 2, noise: 8 };
  const model = await space.model({ ...PUBLISHED, docs: madeUpCorpus(shape) });
  const ads = madeUpCorpus({ ...shape, each: 1, seed: 2 });
  const [quick, exact] = [false, true].map((exact) => model.classifyBatch(ads, { exact }));
  const same = quick.filter((result, i) => pathOf(result) === pathOf(exact[i]));
  expect(same.length / ads.length).toBeGreaterThan(0.99);
  for (const { row, categories } of same)
    expect(categories[0].score).toBeCloseTo(exact[row - 1].categories[0].score, 5);
});

test("the build turns expansion on where held-out ads need it, and leaves it off where it misleads", async () => {
  const topics = Array.from({ length: 30 }, (_, i) => i);
  const docs = topics.map((i) => ({ category: `c${i}`, title: `thing${i}` }));
  const log = (name, shift) =>
    space.write(name, topics.map((i) => `brand${i} thing${(i + shift) % 30}\n`.repeat(3)).join(""));
  const validation = topics.map((i) => ({ category: `c${i}`, title: `brand${i}` }));
  const helped = await space.model({ ...PUBLISHED, docs, validation, queries: log("right.txt", 0) });
  expect(helped.info()).toMatchObject({
    alpha: 0.1,
    documents: 30,
    heldOut: { hF: 1, hFWithoutExpansion: 0 },
  });
  expect(pathOf(helped.classify("brand7"))).toBe("c7");
  const misled = await space.model({ ...PUBLISHED, docs, validation, queries: log("wrong.txt", 1) });
  expect(misled.info().alpha).toBe(0);
});

describe.skipIf(!hasShared)("on real data", () => {
  describe("the values for NAICS", () => {
    givesTheValuesIn(join(SHARED, "examples", "naics-expected.json"), {
      docs: corpusFile("naics-2012", "train"),
      queries: QUERIES,
      minF: 10,
      minCo: 3,
    });
  });

  test.each([
    ["odp-2level", 0.816],
    ["mwpd-gs1", 0.761],
  ])("the plain centroid has the published hF on %s", async (corpus, hF) => {
    const model = await space.model({ ...PUBLISHED, docs: corpusFile(corpus, "train") });
    expect((await model.evaluate(corpusFile(corpus, "test"))).hF).toBeCloseTo(hF, 3);
  });

  test.each([
    ["naics-2012", 0.665],
    ["odp-2level", 0.807],
    ["mwpd-gs1", 0.746],
    ["wordnet-nouns", 0.575],
  ])("the english centroid reaches its floor on %s, at the alpha that it chose", async (corpus, floor) => {
    const model = await space.model({
      method: "centroid",
      maxPhrase: 1,
      docs: corpusFile(corpus, "train"),
      queries: QUERIES,
    });
    const chosen = await model.evaluate(corpusFile(corpus, "test"));
    const without = await model.evaluate(corpusFile(corpus, "test"), { alpha: 0 });
    expect(chosen.hF).toBeGreaterThanOrEqual(Math.max(floor, without.hF - 0.005));
    expect(model.related("resort").map(({ term }) => term)).toEqual(
      expect.arrayContaining(["casino", "beach", "lake"]),
    );
  });
});
