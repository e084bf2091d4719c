import fc from "fast-check";
import { expect, test } from "vitest";
import { packBigrams } from "../../lib/text/bigrams.js";
import { Lexicon } from "../../lib/text/lexicon.js";
import { PairTable } from "../../lib/text/pair-table.js";
import { joinFields, packTexts } from "../../lib/text/text-batch.js";
import { documentVectors } from "../../lib/text/tf-idf.js";

const WORDS = Array.from({ length: 5000 }, (_, i) => `w${i}`);
const lexicon = new Lexicon("plain");
lexicon.addTexts(packTexts([WORDS.join(" ")]));
const flat = lexicon.finish();

function vectorsOf(vocabulary, texts, fieldWeights) {
  const { offsets, columns, values } = documentVectors(vocabulary, packTexts(texts), fieldWeights);
  return texts.map(
    (_, i) =>
      new Map(
        Array.from(columns.subarray(offsets[i], offsets[i + 1]), (row, at) => [row, values[offsets[i] + at]]),
      ),
  );
}

function expectAlong(vector, weights) {
  const length = Math.hypot(...Object.values(weights));
  expect([...vector.keys()].sort()).toEqual(Object.keys(weights).map(Number).sort());
  for (const [row, value] of vector) expect(value).toBeCloseTo(weights[row] / length, 5);
}

test("a vector is raw counts times idf, at unit length, in texts of any size", () => {
  const vocabulary = { ...flat, weights: flat.weights.map((_, term) => 1 + (term % 7)) };
  const terms = fc.oneof(
    fc.array(fc.nat(5)),
    fc.array(fc.nat(WORDS.length - 1), { maxLength: 3000, size: "max" }),
  );
  fc.assert(
    fc.property(fc.array(terms, { minLength: 1, maxLength: 3 }), (lists) => {
      const vectors = vectorsOf(
        vocabulary,
        lists.map((list) => `${list.map((term) => WORDS[term]).join(" ")} unknown`),
      );
      for (const [i, list] of lists.entries()) {
        const weights = {};
        for (const term of list) weights[term] = (weights[term] ?? 0) + vocabulary.weights[term];
        expectAlong(vectors[i], weights);
      }
    }),
    { seed: 8, numRuns: 20 },
  );
});

test("the field weight follows the field and the place in it", () => {
  const fieldWeights = { title: 2, titleEnd: 1.5, lead: 5, url: 0.5, repeat: 0.25 };
  const fields = joinFields({ title: "w0 w1", description: "w2 w3", url: "w4 w0" });
  const [withFields, without] = vectorsOf(flat, [fields, "w0 w1"], fieldWeights);
  expectAlong(withFields, { 0: 2 + 0.25 * 0.5, 1: 3, 2: 5, 3: 4, 4: 0.5 });
  expectAlong(without, { 0: 5, 1: 4 });
});

test("a pair counts only in its order, and within a field", () => {
  const rows = new PairTable();
  rows.set(0, 1, WORDS.length);
  const vocabulary = {
    ...flat,
    weights: new Float32Array(WORDS.length + 1).fill(1),
    bigrams: packBigrams(rows),
  };
  const vectors = vectorsOf(vocabulary, [
    "w0 w1",
    "w1 w0",
    "w0 unknown w1",
    joinFields({ title: "w0", description: "w1" }),
  ]);
  expect(vectors.map((vector) => vector.has(WORDS.length))).toEqual([true, false, false, false]);
});
