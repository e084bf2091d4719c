import { expect, test } from "vitest";
import { defaultThresholds } from "../../lib/associations/pmi.js";
import { workspace } from "../helpers.js";

const space = workspace();
const docs = [
  { category: "A", title: "hotel" },
  { category: "B", title: "dog" },
];
const modelOf = (name, log) =>
  space.model({ docs, method: "centroid", queries: space.write(name, log), minF: 1, minCo: 1 });

test("the thresholds grow with the log", () => {
  expect([10, 300_000, 8_800_000].map(defaultThresholds)).toEqual([
    { minF: 2, minCo: 2 },
    { minF: 10, minCo: 3 },
    { minF: 100, minCo: 10 },
  ]);
});

test("a query is a set of terms, an empty one does not count, and terms are shown as words", async () => {
  const model = await modelOf("log.txt", "beaches hotels hotel\n\n!!\ndog\ndog food\nnews\n");
  expect(model.related("Hotels")).toEqual([{ term: "beaches", score: +Math.log(4).toFixed(6) }]);
  expect(model.related("unheard")).toEqual([]);
});

test("a count stands for that many copies", async () => {
  const counted = await modelOf("counted.tsv", "query\tcount\nspa hotel\t3\nspa day\t1\ndog\t5\n");
  const copied = await modelOf("copied.txt", `${"spa hotel\n".repeat(3)}spa day\n${"dog\n".repeat(5)}`);
  expect(counted.related("spa")).toHaveLength(2);
  expect(counted.related("spa")).toEqual(copied.related("spa"));
});

test("a line too long to be a query is refused", async () => {
  const line = Array.from({ length: 1001 }, (_, i) => `w${i}`).join(" ");
  await expect(modelOf("long.txt", line)).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
});
