import { expect, test } from "vitest";
import { HierarchicalScore, truthOfLabels } from "../../lib/taxonomy/metrics.js";
import { ROOT, splitPath } from "../../lib/taxonomy/taxonomy.js";
import { TaxonomyBuilder } from "../../lib/taxonomy/taxonomy-builder.js";

function treeOf(labels) {
  const builder = new TaxonomyBuilder();
  for (const label of labels) builder.resolve(label);
  return builder.finish().taxonomy;
}

const pathsOf = (taxonomy) =>
  Array.from(taxonomy.parents, (_, node) => taxonomy.category(node).path.join("/"));

test("paths are split however they are spaced, and names keep their slashes and sizes", () => {
  expect(splitPath(" TV/Video>Screens  >  Size >50 ")).toEqual(["TV/Video", "Screens", "Size >50"]);
});

test("nodes are numbered by their paths as strings, and letter case makes no new one", () => {
  expect(pathsOf(treeOf(["B", "A > x", "A & B", "a > X", "A > x > 1"]))).toEqual([
    "A",
    "A & B",
    "A/x",
    "A/x/1",
    "B",
  ]);
});

test("with a taxonomy, a label is an id, a path or a name that is its own", () => {
  const categories = [
    { id: "7", path: ["Pets", "Food"] },
    { id: "8", path: ["Home", "Food"] },
    { id: "9", path: ["Home", "Beds"] },
  ];
  const builder = new TaxonomyBuilder({ categories });
  const entries = ["7", "home > food", "BEDS"].map((label) => builder.resolve(label));
  const { taxonomy, nodeOfEntry } = builder.finish();
  expect(entries.map((entry) => taxonomy.category(nodeOfEntry[entry]).id)).toEqual(["7", "8", "9"]);
  expect(() => builder.resolve("Food")).toThrow("is the name of 2 categories");
  expect(() => builder.resolve("Toys > Food")).toThrow("is not in the taxonomy");
});

test("a path that is too deep is refused", () => {
  expect(() => treeOf([Array(65).fill("a").join(" > ")])).toThrow("over 64 levels");
});

test("hP and hR count shared ancestors, over several labels and below the known tree", () => {
  const taxonomy = treeOf(["A > B > C", "A > D", "E"]);
  const score = new HierarchicalScore(taxonomy);
  const add = (prediction, ...labels) =>
    score.add(prediction ? taxonomy.find(prediction) : ROOT, truthOfLabels(taxonomy, labels));
  // Shared, predicted and true categories, in turn.
  add("A > B > C", "A > B > C"); // 3 3 3
  add("A > D", "A > B > C"); // 1 2 3
  add("A > D", "A > D", "A > B", "E"); // 2 2 4
  add("E", "E > unseen"); // 1 1 2
  add("", "E"); // 0 0 1
  expect([score.hP, score.hR, score.hF, score.accuracy]).toEqual([7 / 8, 7 / 13, 14 / 21, 2 / 5]);
});
