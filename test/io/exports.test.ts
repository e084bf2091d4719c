// The files in fixtures/exports, each standing for a kind, with the results that expected.json gives for them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { STARTER_MODEL } from "../../lib/index.js";
import { opened, ROOT, WORKED, workspace } from "../helpers.js";
import { collect } from "./helpers.js";

const exported = (name) => join(ROOT, "test", "fixtures", "exports", name);
const starter = workspace().open(STARTER_MODEL);
const rootIds = new Map(starter.concept().children.map(({ id, path }) => [path[0], id]));

/** The ambiguous files that are refused, with the cause. */
const REFUSED = {
  "headerless.csv": "line 4: this could be the header, but line 1 above it could be data",
  "one-hot-labels.jsonl": "line 1: the labels are one-hot",
};

const JOBS = {
  async classify({ file, topics, ids }) {
    const results = await collect(starter.classifyStream(exported(file)));
    const roots = results.map(({ categories }) => rootIds.get(categories[0]?.path[0]) ?? null);
    expect(roots.map((root, row) => (topics[row] === "*" ? "*" : root))).toEqual(topics);
    if (ids) expect(results.map(({ id }) => id)).toEqual(ids);
  },
  async queries({ file, related }) {
    const model = await opened({
      docs: join(WORKED, "docs.tsv"),
      queries: exported(file),
      minF: 1,
      minCo: 1,
    });
    for (const [word, terms] of Object.entries(related))
      expect(
        model
          .related(word)
          .map(({ term }) => term)
          .sort(),
      ).toEqual(terms);
  },
  async docs({ file, roots }) {
    const model = await opened({ docs: exported(file) });
    expect(
      model
        .concept()
        .children.map(({ path }) => path[0])
        .sort(),
    ).toEqual(roots);
  },
  async mapping({ file, taxonomy, codes }) {
    const model = await opened({
      taxonomy: exported(taxonomy),
      mapping: exported(file),
      method: "auto",
      starter: false,
    });
    for (const [text, code] of Object.entries(codes))
      expect(Object.values(model.classify(text).categories[0].codes)).toEqual([code]);
  },
};

test.each(JSON.parse(readFileSync(exported("expected.json"), "utf8")))("$job $file: $why", async (entry) => {
  const outcome = JOBS[entry.job](entry);
  if (entry.mayRefuse && entry.file in REFUSED) await expect(outcome).rejects.toThrow(REFUSED[entry.file]);
  else await outcome;
});
