// Floors that hold in any clone: each way to train, on the starter corpus, scored on the starter's tuning ads.
// Builds are deterministic, so each floor lies just under its figure.
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTopics, tuningFiles } from "../lib/build/starter/topics.js";
import { openModel } from "../lib/index.js";
import { hasShared, ROOT, shared, workspace } from "./helpers.js";

const space = workspace();
const topics = readTopics();
const taxonomy = { categories: topics.map(({ path }) => ({ path })) };
const docs = topics.flatMap(({ path, lines }) =>
  lines.filter((_, line) => line % 4 === 0).map((title) => ({ category: path.join(" > "), title })),
);

test("the starter model reaches its floor", async () => {
  expect((await openModel().evaluate(tuningFiles())).hF).toBeGreaterThanOrEqual(0.8);
});

test.each([
  ["the default method", { docs }, 0.615],
  ["svm", { docs, method: "svm" }, 0.48],
  ["centroid", { docs, method: "centroid" }, 0.35],
  ["knn", { docs, method: "knn" }, 0.385],
  ["a model of the names alone", { taxonomy, starter: false }, 0.27],
  ["a model of the names and pseudo-labels", { taxonomy }, 0.575],
])("%s reaches its floor", async (_, options, floor) => {
  const model = await space.model({ ...options, maxPhrase: 1 });
  expect((await model.evaluate(tuningFiles())).hF).toBeGreaterThanOrEqual(floor);
});

test.runIf(hasShared)(
  "a model of thousands of products' names tells them from their accessories",
  async () => {
    const model = await space.model({ taxonomy: shared("taxonomies/google-product.txt"), maxPhrase: 1 });
    const { hF } = await model.evaluate(join(ROOT, "bench", "support", "written-listings.tsv"));
    expect(hF).toBeGreaterThanOrEqual(0.69);
  },
);
