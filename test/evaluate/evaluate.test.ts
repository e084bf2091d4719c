import { describe, expect, it } from "vitest";
import { Confusions } from "../../lib/evaluate/confusions.js";
import { Reliability } from "../../lib/evaluate/reliability.js";
import { TaxonomyBuilder } from "../../lib/taxonomy/taxonomy-builder.js";
import { docsOf, SHOP } from "../corpora.js";
import { opened } from "../helpers.js";

const categories = [
  { id: "a", path: ["A"], codes: { other: "10" } },
  { id: "ax", path: ["A", "X"], codes: { other: "11" } },
  { id: "ay", path: ["A", "Y"] },
  { id: "bz", path: ["B", "Z"], codes: { other: "20" } },
  { id: "c", path: ["C"] },
];
// Each word leads to one category.
const model = await opened({
  analyzer: "plain",
  taxonomy: { categories },
  docs: docsOf({ ax: ["x"], ay: ["y"], bz: ["z"], c: ["c"] }),
});
const labelled = (...rows) => rows.map(([title, category]) => ({ title, category }));

describe("an evaluation", async () => {
  const notices = [];
  // Levels shared, given and true.
  const documents = labelled(
    ["x", "A > X"], // 2 2 2
    ["y", "A > X"], // 1 2 2
    ["z", "A > Y"], // 0 2 2
    ["unknown", "C"], // 0 0 1
    ["c", ["C", "B > Z"]], // 1 1 3
    ["x", "A > X > Deeper"], // 2 2 3
  );
  const evaluation = await model.evaluate(documents, { onNotice: (notice) => notices.push(notice) });

  it("has the hierarchical scores", () => {
    expect(evaluation).toMatchObject({
      count: 6,
      hP: 6 / 9,
      hR: 6 / 13,
      hF: 12 / 22,
      accuracy: 2 / 6,
      coverage: 5 / 6,
    });
    expect(evaluation.tradeoffs[0]).toMatchObject({ minConfidence: 0, precision: 3 / 5 });
  });

  it("breaks them down by level and by category", () => {
    expect(evaluation.levels).toEqual([
      { level: 1, actual: 7, predicted: 5, precision: 4 / 5, recall: 4 / 7, f1: 8 / 12 },
      { level: 2, actual: 5, predicted: 4, precision: 2 / 4, recall: 2 / 5, f1: 4 / 9 },
      { level: 3, actual: 1, predicted: 0, precision: 0, recall: 0, f1: 0 },
    ]);
    expect(evaluation.categories[0]).toMatchObject({
      id: "a",
      actual: 4,
      predicted: 3,
      precision: 1,
      recall: 3 / 4,
    });
  });

  it("lists the predictions off the true path", () => {
    expect(evaluation.confusions).toEqual([
      { count: 1, actual: ["A", "X"], predicted: ["A", "Y"] },
      { count: 1, actual: ["A", "Y"], predicted: ["B", "Z"] },
    ]);
  });

  it("reports the labels that the model lacks", () => {
    expect(evaluation.unknownLabels).toBe(1);
    expect(notices).toEqual([expect.stringContaining('"A > X > Deeper" (document 6)')]);
  });
});

it("takes a label as an id, a path in any case, or a name that is unique", async () => {
  const { accuracy } = await model.evaluate(labelled(["x", "ax"], ["y", "a>y"], ["z", "Z"]));
  expect(accuracy).toBe(1);
});

it("refuses documents that nothing can be measured on", async () => {
  await expect(model.evaluate(labelled(["x", "1537"]))).rejects.toThrow(/no label is a category.*"1537"/);
  await expect(model.evaluate([])).rejects.toThrow(/no labelled documents/);
});

it("counts a label among the top categories", async () => {
  const documents = labelled(["x x y", "ay"], ["x x y", "c"]);
  expect(await model.evaluate(documents, { top: 2 })).toMatchObject({ accuracy: 0, topAccuracy: 0.5 });
});

it("has a row for what each minConfidence really gives", async () => {
  const shop = await opened({ docs: SHOP });
  const documents = SHOP.map(({ category, title }) => ({ category, title: title.split(/\W+/)[1] }));
  const { tradeoffs } = await shop.evaluate(documents);
  expect(new Set(tradeoffs.map(({ hF }) => hF)).size).toBeGreaterThan(1);
  for (const { minConfidence, coverage, hP, hR } of tradeoffs)
    expect(await shop.evaluate(documents, { minConfidence })).toMatchObject({ coverage, hP, hR });
});

describe("scoring through codes", () => {
  const taxonomy = {
    categories: [
      { id: "10", path: ["P", "Q"] },
      { id: "11", path: ["P", "Q", "R"] },
      { id: "20", path: ["S"] },
    ],
  };

  it("lets a prediction stand for its code, or its parent's, and that code's ancestors", async () => {
    // 3 3 3, then 2 2 3, 0 1 2 and 0 0 1.
    const documents = labelled(["x", "11"], ["y", "P > Q > R"], ["z", "10"], ["c", "20"]);
    expect(await model.evaluate(documents, { taxonomy })).toMatchObject({
      hP: 5 / 6,
      hR: 5 / 9,
      coverage: 3 / 4,
    });
  });

  it("refuses a taxonomy that the model has no codes in", async () => {
    const documents = labelled(["x", "11"]);
    await expect(model.evaluate(documents, { taxonomy: { ...taxonomy, scheme: "shopify" } })).rejects.toThrow(
      /no codes for shopify/,
    );
    await expect(model.evaluate(documents, { taxonomy: { categories } })).rejects.toThrow(
      /none of the model's/,
    );
  });
});

it("weighs each bin's gap by its count for the calibration error", () => {
  const reliability = new Reliability();
  reliability.add(1, true);
  reliability.add(0.9, true);
  reliability.add(0.95, false);
  reliability.add(0.25, true);
  expect(reliability.error).toBeCloseTo((0.85 + 0.75) / 4, 10);
  expect(reliability.bins.map(({ from, count }) => [from, count])).toEqual([
    [0.2, 1],
    [0.9, 3],
  ]);
});

it("keeps the commonest confusions when there are too many to hold", () => {
  const confusions = new Confusions(new TaxonomyBuilder({ categories }).finish().taxonomy, 2);
  for (const prediction of [2, 2, 3, 4, 2]) confusions.add(prediction, { nodes: [1], size: 2 });
  expect(confusions.commonest).toEqual([{ count: 3, actual: ["A", "X"], predicted: ["A", "Y"] }]);
});
