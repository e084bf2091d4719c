import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { openModel } from "../../lib/index.js";
import { built, hasShared, opened, SHARED, shared, WORKED } from "../helpers.js";
import { textsOf } from "./helpers.js";

const PUBLISHED = { analyzer: "plain", maxPhrase: 1 };
const WORKED_DOCS = join(WORKED, "docs.tsv");
const NAICS = shared("corpora/naics-2012/train.tsv");

async function expectValues(docs, expectedPath) {
  const path = await built({ docs, ...PUBLISHED });
  const near = (value) => expect.toSatisfy((actual) => Math.abs(actual - value) < 1e-4, `near ${value}`);
  for (const engine of ["native", "ts"]) {
    const model = openModel(path, { engine });
    for (const { keyword, weighting, senses } of JSON.parse(readFileSync(expectedPath, "utf8")).suggest) {
      const found = model.suggest(keyword, { weighting, top: senses[0].keywords.length });
      expect(
        found.senses.map(({ concept, weight, keywords }) => [
          concept.path.join(" > "),
          weight,
          keywords.map(Object.values),
        ]),
      ).toEqual(
        senses.map(({ concept, weight, keywords }) => [
          concept,
          near(weight),
          keywords.map(([text, score]) => [text, near(score)]),
        ]),
      );
    }
    model.close();
  }
}

/** Sim(q,t) over all concepts, straight from the definitions. */
function similarities(docs, keyword, weighting) {
  const paths = [...new Set(docs.flatMap(({ category }) => category))];
  const concepts = [
    ...new Set(
      paths.flatMap((path) => path.split(" > ").map((_, i, names) => names.slice(0, i + 1).join(" > "))),
    ),
  ];
  const holding = (word) => docs.filter(({ title }) => title.split(" ").includes(word));
  const within = (concept, some) =>
    some.filter(({ category }) => category.some((path) => path.startsWith(concept)));
  const cf = (concept, word) =>
    paths.filter(
      (path) => path.startsWith(concept) && holding(word).some(({ category }) => category.includes(path)),
    );
  const lcf = (concept, word) =>
    new Set(cf(concept, word).map((path) => path.slice(0, concept.length + 4))).size;
  const factor = {
    df: () => 1,
    scf: (concept) => Math.log(cf(concept, keyword).length + 1),
    lcf: (concept) => Math.log(lcf(concept, keyword) + 1),
  };
  const scores = {};
  for (const concept of concepts) {
    for (const word of new Set(docs.flatMap(({ title }) => title.split(" ")))) {
      const icf = Math.log(concepts.length / (cf("", word).length - cf(concept, word).length + 1) + 1);
      const content = (within(concept, holding(word)).length / within(concept, docs).length) * icf;
      const score = within(concept, holding(keyword)).length * factor[weighting](concept) * content;
      if (word !== keyword && score > 0) scores[word] = (scores[word] ?? 0) + score;
    }
  }
  return scores;
}

describe("the published weightings", () => {
  it("give the worked values on both engines", () =>
    expectValues(WORKED_DOCS, join(WORKED, "expected.json")));

  it.skipIf(!hasShared)("give the NAICS values on both engines", () =>
    expectValues(NAICS, join(SHARED, "examples/naics-expected.json")),
  );

  it("follow the definitions, also where a document has several categories", async () => {
    const joined = (items, maxLength, separator) =>
      fc.array(fc.constantFrom(...items), { minLength: 1, maxLength }).map((parts) => parts.join(separator));
    const document = fc.record({
      category: fc.uniqueArray(joined("AB", 3, " > "), { minLength: 1, maxLength: 2 }),
      title: joined(["ant", "bee", "cat", "dog", "elk"], 4, " "),
    });
    const property = fc.asyncProperty(fc.array(document, { minLength: 2, maxLength: 10 }), async (docs) => {
      const model = await opened({ docs, ...PUBLISHED });
      const [keyword] = docs[0].title.split(" ");
      for (const weighting of ["df", "scf", "lcf"]) {
        const expected = Object.entries(similarities(docs, keyword, weighting));
        const keywords = model.suggest(keyword, { weighting, flat: true }).senses[0]?.keywords ?? [];
        expect(Object.fromEntries(keywords.map(Object.values))).toEqual(
          Object.fromEntries(expected.map(([word, score]) => [word, expect.closeTo(score, 4)])),
        );
      }
      model.close();
    });
    await fc.assert(property, { seed: 3, numRuns: 40 });
  });

  it("give each sense its branch of the truncated tree", async () => {
    const model = await opened({ docs: WORKED_DOCS, ...PUBLISHED });
    const outline = ({ concept, weight, children }) => [
      concept?.path.at(-1),
      weight,
      ...children.map(outline),
    ];
    const computers = ["Computers", 6, ["Programming", 4, ["Languages", 1], ["Tools", 1]]];
    expect(outline(model.suggest("java", { weighting: "df" }).senses[0].tree)).toEqual(computers);
    const { senses } = model.suggest("java", { weighting: "df", flat: true });
    expect(senses).toMatchObject([{ concept: null, weight: 10 }]);
    expect(outline(senses[0].tree)).toEqual([
      undefined,
      10,
      computers,
      ["Food", 2, ["Coffee", 1]],
      ["Travel", 2, ["Islands", 1]],
    ]);
  });

  it("have a baseline with no senses", async () => {
    const model = await opened({ docs: WORKED_DOCS, ...PUBLISHED });
    expect(model.suggest("plans", { weighting: "jaccard", top: 3 }).senses).toMatchObject([
      {
        concept: null,
        keywords: [
          { text: "internet", score: 1 },
          { text: "fast", score: 0.5 },
          { text: "hosting", score: 0.5 },
        ],
      },
    ]);
  });

  it("filter no phrase with the plain analyzer", async () => {
    const model = await opened({ docs: WORKED_DOCS, analyzer: "plain", maxPhrase: 2 });
    const texts = textsOf({ keywords: model.concept("Tools").content });
    expect(texts.sort()).toEqual([
      "and",
      "and editor",
      "debugger",
      "debugger and",
      "editor",
      "java",
      "java debugger",
    ]);
  });
});
