import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { madeUpCorpus } from "../../corpora.js";
import { ENGINES, hasShared, pathOf, SHARED, workspace } from "../../helpers.js";

const space = workspace();

const ADS = {
  "Travel > Hotels": [
    "hotel rooms downtown",
    "boutique hotel suites",
    "book hotel breakfast included",
    "resort rooms ocean view",
  ],
  "Travel > Flights": [
    "cheap flights airline tickets",
    "airline flights nonstop",
    "book flights airfare deals",
    "airport nonstop airfare",
  ],
  "Money > Insurance": [
    "car insurance quotes",
    "life insurance policy",
    "insurance coverage premiums",
    "compare insurance policy quotes",
  ],
  "Money > Loans": [
    "mortgage loan rates",
    "personal loans lender",
    "refinance mortgage lender",
    "payday loan approval",
  ],
  Pets: ["dog food delivery", "puppy toys chews", "cat litter scratching post", "dog grooming puppy"],
};
const docs = Object.entries(ADS).flatMap(([category, titles]) =>
  titles.map((title) => ({ category, title })),
);

describe("a model from a few ads", () => {
  let model;
  beforeAll(async () => {
    model = await space.model({
      docs,
      queries: space.write("log.txt", "zorbo hotel rooms\nzorbo hotel rooms\nweather\nmaps\nnews\n"),
    });
  });

  test.each([
    ["its own words", "hotel suites", "Travel > Hotels"],
    ["another form of a word", "refinancing", "Money > Loans"],
    ["words that only the vectors know", "kitten and hamster", "Pets"],
    ["one short word among function words", "it is for my dog", "Pets"],
    ["a misspelling", "insurrance", "Money > Insurance"],
    ["swapped letters", "mortgaeg", "Money > Loans"],
    ["words joined up in a URL", { url: "https://www.cheapairlineflights.com" }, "Travel > Flights"],
  ])("reads %s", (_, ad, path) => expect(pathOf(model.classify(ad))).toBe(path));

  test.each([
    "xqzt vbnm plrtk",
    "asdfghjkl",
    "qwrtpsdf 8f3k2j zxcvb",
    "!!! ???",
    "🙂",
    "0",
    "123 456 7890",
    "x",
    "N/A",
    "null",
    "it is what it is",
    "aaaaaaaa",
    "xqzt tv plrtk",
    "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor",
  ])("gives no category to %j", (text) => {
    expect(model.classify(text)).toMatchObject({
      categories: [],
      reason: expect.stringMatching(/no-known-words|low-confidence/),
    });
  });

  test("leaves a runner-up no more confidence than the prediction leaves", () => {
    const [best, ...others] = model.classify("boutique hotel suites", { top: 3 }).categories;
    expect(others).toHaveLength(2);
    for (const { confidence } of others) expect(best.confidence + confidence).toBeLessThan(1.0002);
  });

  test("explains a prediction in the ad's own words, and by what expansion added", () => {
    const own = model.classify("Cheapest insurrance quotes today", { explain: true }).explanation;
    expect(
      own.terms
        .slice(0, 2)
        .map(({ term }) => term)
        .sort(),
    ).toEqual(["insurrance", "quotes"]);
    expect(own.terms.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1, 1);
    const expanded = model.classify("zorbo", { explain: true, alpha: 0.5 });
    expect(pathOf(expanded)).toBe("Travel > Hotels");
    expect(expanded.explanation.expanded.map(({ term }) => term).sort()).toEqual(["hotel", "rooms"]);
  });

  test("expands by expansion rows as it does by the association table", () => {
    const score = (options) => model.classify("zorbo deals", { alpha: 0.5, ...options }).categories[0].score;
    expect(Math.abs(score({}) - score({ alpha: 0 }))).toBeGreaterThan(0.05);
    expect(Math.abs(score({}) - score({ exact: true }))).toBeLessThan(0.02);
    expect(Math.abs(score({ topN: 50 }) - score({ exact: true }))).toBeLessThan(0.001);
  });
});

describe.each([
  { name: "a narrow model", branches: 8, leaves: 6, each: 30 },
  { name: "a wide model", branches: 50, leaves: 44, each: 3 },
])("$name", (shape) => {
  const unseen = madeUpCorpus({ ...shape, each: Math.ceil(2000 / shape.branches / shape.leaves), seed: 9 });
  const inputs = { docs: madeUpCorpus(shape), vectors: false };
  let path;
  let model;
  beforeAll(async () => {
    path = await space.build({ ...inputs, threads: 2 });
    model = space.open(path);
  });

  test("has the same bytes on any number of threads, and from either engine", async () => {
    expect(
      readFileSync(await space.build({ ...inputs, threads: 1, engine: "ts" })).equals(readFileSync(path)),
    ).toBe(true);
  });

  test("gives the same results on every engine and kernel", () => {
    const [expected, ...others] = ENGINES.map((engine) =>
      space.open(path, engine).classifyBatch(unseen.slice(0, 500), { top: 3 }),
    );
    for (const results of others) expect(results).toEqual(expected);
  });

  test("is right about as often as it says", () => {
    const results = model.classifyBatch(unseen).filter(({ categories }) => categories.length > 0);
    const mean = (value) => results.reduce((sum, result) => sum + value(result), 0) / results.length;
    const right = mean((result) => +`${unseen[result.row - 1].category} >`.startsWith(`${pathOf(result)} >`));
    expect(right).toBeGreaterThan(0.6);
    expect(Math.abs(mean(({ categories }) => categories[0].confidence) - right)).toBeLessThan(0.05);
  });

  test("falls back on the parent when the children are too close to call", () => {
    // Words of each branch, and of none of its leaves. A leaf with few documents may have them all by chance.
    const branches = Array.from({ length: shape.branches }, (_, branch) => branch);
    const wordsOf = (branch) =>
      [1, 2, 3, 4].map((word) => `w${(1000 + 5 * branch + word).toString(36)}`).join(" ");
    const fellBack = branches.filter((branch) => pathOf(model.classify(wordsOf(branch))) === `b${branch}`);
    expect(fellBack.length).toBeGreaterThan(0.7 * branches.length);
  });

  test("climbs to the deepest category that is sure enough, or abstains", () => {
    const [usual, sure] = [0, 0.9].map((minConfidence) => model.classifyBatch(unseen, { minConfidence }));
    const outcomes = sure.map((result, i) => {
      if (result.categories.length === 0) return result.reason;
      expect(result.categories[0].confidence).toBeGreaterThanOrEqual(0.9);
      expect(pathOf(usual[i]).startsWith(pathOf(result))).toBe(true);
      return pathOf(result) === pathOf(usual[i]) ? "kept" : "climbed";
    });
    expect(outcomes).toEqual(expect.arrayContaining(["kept", "climbed"]));
    expect(model.classify(unseen[0], { minConfidence: 1 }).reason).toBe("low-confidence");
  });

  test("lists further categories in order, and leaves the first as it is", () => {
    const [one, five] = [1, 5].map((top) => model.classifyBatch(unseen.slice(0, 300), { top }));
    for (const [i, { categories }] of five.entries()) {
      expect(categories[0]).toEqual(one[i].categories[0]);
      expect(new Set(categories.map(({ id }) => id)).size).toBe(5);
      expect(categories.slice(1)).toEqual(
        categories.slice(1).toSorted((left, right) => right.score - left.score),
      );
    }
  });
});

test("the user's own word vectors take the place of the English ones", async () => {
  const vectors = space.write(
    "vectors.txt",
    "4 3\nhund 1 0 0\nwelpe 0.9 0.1 0\nauto 0 1 0\nwagen 0 0.9 0.1\n",
  );
  const model = await space.model({
    docs: [
      { category: "X", title: "hund" },
      { category: "Y", title: "auto" },
    ],
    vectors,
  });
  expect(model.classifyBatch(["Welpe", "Wagen", "puppy"]).map(pathOf)).toEqual(["X", "Y", undefined]);
});

test("fewer words with vectors make a smaller model that knows only the commonest", async () => {
  const model = await space.model({ docs, vectorWords: 8000 });
  expect(model.info().bytes).toBeLessThan(2e6);
  expect(model.classifyBatch(["dogs and horses", "hamster"]).map(pathOf)).toEqual(["Pets", undefined]);
});

describe.skipIf(!hasShared)("on real data", () => {
  test.each([
    ["naics-2012", 0.844],
    ["odp-2level", 0.899],
    ["mwpd-gs1", 0.889],
    ["wordnet-nouns", 0.811],
  ])(
    "the default model is accurate, calibrated and true to --exact on %s",
    { timeout: 600_000 },
    async (corpus, floor) => {
      const file = (split) => join(SHARED, "data", "corpora", corpus, `${split}.tsv`);
      const model = await space.model({ docs: file("train"), queries: join(SHARED, "data", "queries.txt") });
      const quick = await model.evaluate(file("test"));
      expect(quick.hF).toBeGreaterThanOrEqual(floor);
      expect(quick.calibrationError).toBeLessThanOrEqual(0.05);
      expect(
        Math.abs(quick.hF - (await model.evaluate(file("test"), { exact: true })).hF),
      ).toBeLessThanOrEqual(0.002);

      const predictions = [];
      for await (const result of model.classifyStream(file("test"))) predictions.push(pathOf(result));
      let same = 0;
      for await (const result of model.classifyStream(file("test"), { exact: true }))
        same += +(pathOf(result) === predictions[result.row - 1]);
      expect(same / predictions.length).toBeGreaterThanOrEqual(0.99);
    },
  );
});
