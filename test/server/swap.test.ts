import { readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { openModel } from "../../lib/index.js";
import { openVersion } from "../../lib/server/live-model.js";
import { built, scratch } from "../helpers.js";
import { ADS_CSV, tinyModel } from "../match/helpers.js";
import { PATIENTLY, serving } from "./helpers.js";

let first: Buffer;
let second: Buffer;
beforeAll(async () => {
  first = readFileSync(await tinyModel());
  const docs = [
    { category: "Lagers", title: "craft lager stout brewery" },
    { category: "Other", title: "laptop film" },
  ];
  second = readFileSync(await built({ docs }));
});

/** What lager is called by a small request, a large one and the match index. */
async function names({ call }) {
  const [small, large, match] = await Promise.all([
    call("/v1/classify", { ads: ["lager"] }),
    call("/v1/classify", { ads: Array(300).fill("lager") }),
    call("/v1/match", { page: "lager" }),
  ]);
  const categories = [small, large].map(({ body }) => body.results[0].categories[0]);
  return [...categories, match.body.matches[0].category].map(({ path }) => path.at(-1));
}

test.each(["native", "ts"])(
  "whole models take over and damaged ones do not, under load (%s)",
  async (engine) => {
    const path = scratch("live.model", first);
    const server = await serving({ model: path, engine, ads: scratch("ads.csv", ADS_CSV) });
    let isLoaded = true;
    const seen = new Set();
    const load = (async () => {
      while (isLoaded) for (const name of await names(server)) seen.add(name);
    })();
    async function after(change, counter, name) {
      const count = () => server.metric(`model_${counter}_total`);
      const before = await count();
      change();
      await expect.poll(count, PATIENTLY).toBeGreaterThan(before);
      expect(await names(server)).toEqual([name, name, name]);
    }

    await after(() => writeFileSync(path, second), "swaps", "Lagers");
    await after(() => writeFileSync(path, first.subarray(0, 1000)), "rejections", "Lagers");
    await after(() => writeFileSync(path, Buffer.from(first).fill(7, 1000, 1001)), "rejections", "Lagers");
    await after(() => rmSync(path), "rejections", "Lagers");
    await after(() => renameSync(scratch("new.model", first), path), "swaps", "Beer");
    isLoaded = false;
    await load;
    expect([...seen].sort()).toEqual(["Beer", "Lagers"]);
    expect(server.log).toContainEqual(expect.stringMatching(/keeping the old model: .*checksum is wrong/));
  },
);

test("a symbolic link that is pointed elsewhere is followed", async () => {
  const [link, next] = [scratch("live.model"), scratch("next.model")];
  symlinkSync(scratch("first.model", first), link);
  symlinkSync(scratch("second.model", second), next);
  const { call } = await serving({ model: link });
  renameSync(next, link);
  await expect.poll(async () => (await call("/v1/model")).body.categories, PATIENTLY).toBe(2);
});

test("an old model finishes its requests, and is then closed for every thread", async () => {
  const { signal: never } = new AbortController();
  const version = await openVersion({ path: scratch("old.model", first), engine: "native" }, never);
  const shared = version.model.share();
  openModel(shared).close();
  const bytes = Buffer.from(JSON.stringify({ ads: Array(20_000).fill("lager") }));
  const [output] = await Promise.all([version.run({ task: "classify", bytes }, never), version.close()]);
  expect(JSON.parse(Buffer.from(output.json).toString()).results).toHaveLength(20_000);
  // A model can be joined for as long as any thread has it open.
  expect(() => openModel(shared)).toThrow(/closed/);
});

test("a program's open model outlives a copy over its file", () => {
  const path = scratch("library.model", first);
  const model = openModel(path);
  writeFileSync(path, "");
  expect(model.classify("lager").categories[0].path).toEqual(["Drinks", "Beer"]);
});
