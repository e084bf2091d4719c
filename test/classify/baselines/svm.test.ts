import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { openModel } from "../../../lib/index.js";
import { writeModel } from "../../../lib/io/write/model-file.js";
import { LoadedModel } from "../../../lib/model/loaded-model.js";
import { docsOf, SHOP } from "../../corpora.js";
import { built, scratch } from "../../helpers.js";

const svm = (options) => built({ method: "svm", analyzer: "plain", ...options });
const pathsOf = ({ categories }) => categories.map(({ path }) => path.join(" > "));

const pair = await svm({ docs: docsOf({ "Top > A": ["x"], "Top > B": ["y"] }) });
const shop = await svm({
  docs: [...SHOP, ...docsOf({ Tech: ["electronics store", "electronics outlet"] })],
  queries: scratch("queries.txt", "seaside resort\nother thing\n"),
  minF: 1,
  minCo: 1,
});

describe.each(["native", "ts"])("the SVM on the %s engine", (engine) => {
  const model = openModel(shop, { engine });

  it("scores by the logarithm of a softmax over the siblings' decision values", () => {
    // By symmetry the bias is 0, and w minimises w² / 2 + (1 - w)², so the values are ±2/3.
    const [first, second] = openModel(pair, { engine }).classify("x", { top: 2 }).categories;
    const gap = (4 * 4) / 3;
    expect(first).toMatchObject({
      path: ["Top", "A"],
      score: expect.closeTo(-Math.log1p(Math.exp(-gap)), 3),
    });
    expect(first.score - second.score).toBeCloseTo(gap, 2);
  });

  it("goes down to a leaf, or stops at an inner category that has documents", () => {
    expect(pathsOf(model.classify("laser printer"))).toEqual(["Tech > Printers"]);
    expect(pathsOf(model.classify("electronics store"))).toEqual(["Tech"]);
  });

  it("lists every category with documents once, with probabilities that sum to 1", () => {
    const result = model.classify("wireless mouse", { top: 50, exact: true });
    const scores = result.categories.map(({ score }) => score);
    expect(new Set(pathsOf(result)).size).toBe(8);
    expect(scores).toEqual(scores.toSorted((left, right) => right - left));
    expect(scores.reduce((sum, score) => sum + Math.exp(score), 0)).toBeCloseTo(1, 3);
  });

  it("classifies a word of the query log only through expansion, and explains both kinds of term", () => {
    expect(model.classify("seaside", { alpha: 0 }).reason).toBe("no-known-words");
    const result = model.classify("seaside breakfast", { alpha: 0.5, explain: true });
    expect(pathsOf(result)).toEqual(["Travel > Hotels"]);
    expect(result.explanation).toMatchObject({
      terms: [{ term: "breakfast" }],
      expanded: [{ term: "resort" }],
    });
  });
});

it("gives as many categories as are asked for, however narrow the beam", async () => {
  const docs = Array.from({ length: 64 }, (_, i) => ({
    category: [...i.toString(2).padStart(6, "0")].map((bit) => `n${bit}`).join(" > "),
    title: `w${i}`,
  }));
  const result = openModel(await svm({ docs })).classify("w5", { top: 64 });
  expect(pathsOf(result)[0]).toBe(docs[5].category);
  expect(new Set(pathsOf(result)).size).toBe(64);
});

it("builds the same bytes on any number of threads", async () => {
  const [one, two] = [await svm({ docs: SHOP, threads: 1 }), await svm({ docs: SHOP, threads: 2 })];
  expect(readFileSync(one).equals(readFileSync(two))).toBe(true);
});

it("refuses a model whose branches run in a circle", async () => {
  const { contents } = LoadedModel.open(pair, { engine: "ts" });
  // The fork at "Top > A" leads back to "Top".
  contents.classifier.weights.forks.targets[3] = 0;
  const path = scratch("circle.model");
  await writeModel(path, contents);
  expect(() => openModel(path)).toThrow(/the SVM is inconsistent/);
});
