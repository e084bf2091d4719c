import { expect, test } from "vitest";
import { inferLabelLists } from "../../lib/io/read/ads/label-lists.js";
import { readDocuments } from "../../lib/io/read/documents.js";
import { hasShared, opened, run, scratch, shared } from "../helpers.js";
import { collect, file } from "./helpers.js";

const labels = async (name, text, options?) =>
  (await collect(readDocuments(file(name, text), options))).flatMap((batch) => batch.labels);
const rootsOf = (model) =>
  model
    .concept()
    .children.map(({ path, documents }) => `${path[0]}=${documents}`)
    .sort();
const docs = (...cells) =>
  scratch("d.csv", `text,label\n${cells.map((cell, i) => `word${i},"${cell}"`).join("\n")}`);

test.each([
  ["\"['A', 'B']\"", ["A", "B"]],
  ["['A' 'B']", ["A", "B"]],
  ['"[""Men\'s"", \'A\', nan]"', ["Men's", "A"]],
  ["\"[['A', 'B']]\"", ["A > B"]],
  ['"[0, 1]"', ["0", "1"]],
  ["\"('A', 'B')\"", ["A", "B"]],
  ['"[{""id"": 9, ""name"": ""A &amp; B""}]"', ["A & B"]],
  ["[Old] Stock", ["[Old] Stock"]],
])("reads the cell %s", async (cell, expected) => {
  expect(await labels("d.csv", `text,labels\na,${cell}\nb,#N/A\nc,(not set)`)).toEqual([expected]);
});

test.each([
  ["d.jsonl", '{"text":"a","label":[0,1]}\n{"text":"b","label":[1,0]}'],
  ["d.csv", "text,label\na,[0. 1. 0.]"],
  ["d.csv", "text,label_1,label_2\na,0,1\nb,1,0"],
])("refuses one-hot labels in %s holding %j", async (name, text) => {
  await expect(labels(name, text)).rejects.toThrow("one-hot");
});

test("WooCommerce's commas separate categories, unless they are escaped", async () => {
  const text = 'ID,Typ,Name,Kategorien\n1,simple,a,"Bett\\, Bad > Tücher, Sale"';
  expect(await labels("d.csv", text)).toEqual([["Bett, Bad > Tücher", "Sale"]]);
});

test("each record has its own field of labels", async () => {
  expect(await labels("d.jsonl", '{"text":"a","label":"A"}\n{"text":"b","category":"B"}')).toEqual([
    ["A"],
    ["B"],
  ]);
});

test.each([", ", ";", " | ", "\n"])("%j separates labels that also stand alone", async (separator) => {
  const model = await opened({ docs: docs("Travel", "Pets", `Travel${separator}Pets`) });
  expect(rootsOf(model).map((root) => root.split("=")[0])).toEqual(["Pets", "Travel"]);
});

test("among labels that commas separate, a name with a comma is ambiguous", () => {
  expect(() => inferLabelLists(["Home", "Garden", "Home, Garden", "Food, Drink"])).toThrow(
    '"Food, Drink" could be one label or several',
  );
});

test("a campaign's name is no list", async () => {
  const report = scratch("r.csv", "Campaign,Keyword\nBrand,acme\nShoes | Brand,acme boots");
  const model = await opened({ docs: report, labelColumn: "Campaign" });
  expect(
    model
      .concept()
      .children.map(({ path }) => path[0])
      .sort(),
  ).toEqual(["Brand", "Shoes | Brand"]);
});

test("a cell of deeply nested lists is text", async () => {
  const cell = "[".repeat(20_000) + "]".repeat(20_000);
  expect(await labels("d.csv", `text,label\na,${cell}`)).toEqual([[cell]]);
});

test("a comma in a name separates nothing", () => {
  const names = ["Food, Beverages & Tobacco", "Food, Beverages & Tobacco > Tea", "Home > Bed, Bath", "Home"];
  expect(names.flatMap(inferLabelLists(names))).toEqual(names);
});

test.skipIf(!hasShared).each(["naics-2012", "odp-2level", "mwpd-gs1", "wordnet-nouns"])(
  "no label of %s is a list",
  async (corpus) => {
    const batches = await collect(readDocuments(shared(`corpora/${corpus}/train.tsv`)));
    const names = [...new Set(batches.flatMap((batch) => batch.labels.flat()))];
    expect(names.flatMap(inferLabelLists(names))).toEqual(names);
  },
);

test("with a taxonomy, a cell is split into its categories, in building and in measuring", async () => {
  const taxonomy = scratch("t.txt", "Bed, Bath\nPets\nTravel");
  const listed = docs("Bed, Bath, Pets", "Travel|Pets", "Travel");
  const lists = docs("['Bed, Bath', 'Pets']", "['Travel', 'Pets']", "Travel");
  const [model, reference] = await Promise.all([listed, lists].map((docs) => opened({ taxonomy, docs })));
  expect(rootsOf(model)).toEqual(rootsOf(reference));
  expect(await model.evaluate(listed)).toEqual(await model.evaluate(lists));
});

test("--label-column takes a column for each level, before or after the file", async () => {
  const rows = ["Pets,Dogs,dog food", "Pets,Cats,cat litter", "Travel,,beach hotel"];
  const report = scratch("r.csv", ["Campaign,Ad group,Keyword", ...rows].join("\n"));
  const [model, flag] = [scratch("m.model"), ["--label-column", "Campaign", "Ad group"]];
  expect(run(["build", "--docs", report, "-o", model]).stderr).toContain("--label-column");
  expect(run(["build", "--docs", report, ...flag, "--method", "centroid", "-o", model]).status).toBe(0);
  expect(JSON.parse(run(["classify", "--text", "cat", "-m", model]).stdout).categories[0].path).toEqual([
    "Pets",
    "Cats",
  ]);
  for (const args of [
    [report, ...flag],
    [...flag, report],
  ])
    expect(JSON.parse(run(["eval", "-m", model, ...args]).stdout)).toMatchObject({ hF: 1 });
  expect(run(["eval", "--label-column", "Campaign"]).status).toBe(2);
});
