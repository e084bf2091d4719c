import { describe, expect, it } from "vitest";
import { openModel } from "../../../lib/index.js";
import { Random } from "../../../lib/random.js";
import { docsOf } from "../../corpora.js";
import { built, scratch } from "../../helpers.js";

const knn = (options) => built({ method: "knn", analyzer: "plain", ...options });
const scoresOf = ({ categories }) => categories.map(({ path, score }) => [path.join(" > "), score]);
const near = (value) => expect.closeTo(value, 3);

// Every word has the idf ln 2, but for "green" and "blue", which have twice that.
const small = await knn({
  docs: docsOf({ Fruit: ["red apple", "green apple"], Cars: ["red car", "blue car"] }),
  queries: scratch("queries.txt", "crimson red\nother thing\n"),
  minF: 1,
  minCo: 1,
});

describe.each(["native", "ts"])("kNN on the %s engine", (engine) => {
  const model = openModel(small, { engine });

  it("sums the similarities of each category's neighbours", () => {
    expect(scoresOf(model.classify("red apple", { top: 5, alpha: 0 }))).toEqual([
      ["Fruit", near(1 + 1 / Math.sqrt(10))],
      ["Cars", near(0.5)],
    ]);
  });

  it("adds in the expanded ad, and gives a tie to the smaller path", () => {
    expect(model.classify("crimson", { alpha: 0 }).reason).toBe("no-known-words");
    expect(scoresOf(model.classify("crimson", { top: 5, alpha: 0.4 }))).toEqual([
      ["Cars", near(0.4 * Math.SQRT1_2)],
      ["Fruit", near(0.4 * Math.SQRT1_2)],
    ]);
  });

  it("shares the vote out among the words", () => {
    const total = 1 + 1 / Math.sqrt(10);
    expect(model.classify("red apple", { alpha: 0, explain: true }).explanation.terms).toEqual([
      { term: "apple", share: near(1 - 0.5 / total) },
      { term: "red", share: near(0.5 / total) },
    ]);
  });

  it("lets only the 13 nearest vote", async () => {
    const docs = docsOf({ A: Array(7).fill("x"), B: Array(20).fill("x y"), C: Array(5).fill("z") });
    const [x, y] = [Math.log(32 / 27), Math.log(32 / 20)];
    expect(scoresOf(openModel(await knn({ docs }), { engine }).classify("x", { top: 3 }))).toEqual([
      ["A", near(7)],
      ["B", near((6 * x) / Math.hypot(x, y))],
    ]);
  });
});

it("finds the neighbours that a plain scan finds, among thousands of documents", async () => {
  const random = new Random(1);
  const text = () => Array.from({ length: 6 }, () => `w${random.below(1 + random.below(300))}`);
  const texts = Array.from({ length: 2500 }, text);
  const docs = texts.map((words, i) => ({ category: `C${i % 40}`, title: words.join(" ") }));
  const model = openModel(await knn({ docs, maxPhrase: 1 }));

  const frequencies = new Map();
  for (const words of texts)
    for (const word of new Set(words)) frequencies.set(word, (frequencies.get(word) ?? 0) + 1);
  const unit = (words) => {
    const vector = new Map();
    for (const word of words.filter((word) => frequencies.has(word)))
      vector.set(word, (vector.get(word) ?? 0) + Math.log(texts.length / frequencies.get(word)));
    const length = Math.hypot(...vector.values());
    return new Map([...vector].map(([word, weight]) => [word, weight / length]));
  };
  const vectors = texts.map(unit);
  for (const words of Array.from({ length: 10 }, text)) {
    const ad = [...unit(words)];
    const similarities = vectors.map((vector) =>
      ad.reduce((sum, [word, weight]) => sum + weight * (vector.get(word) ?? 0), 0),
    );
    const votes = similarities
      .sort((left, right) => right - left)
      .slice(0, 13)
      .reduce((sum, value) => sum + value);
    const { categories } = model.classify(words.join(" "), { top: 13, exact: true });
    expect(categories.reduce((sum, { score }) => sum + score, 0)).toBeCloseTo(votes, 2);
  }
});
