// Ten thousand requests for each swap, while the model file is replaced, overwritten in place, cut short and damaged.
// Usage: [SWAPS=100] npx tsx bench/server/swaps.ts MODEL OTHER_MODEL CORPUS_FOLDER [SERVE_OPTION…]

import { copyFileSync, readFileSync } from "node:fs";
import { rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readSplit } from "../support/corpus.js";
import { temporary } from "../support/paths.js";
import { load, metric, type Request, serve } from "./harness.js";

const SWAPS = Number(process.env.SWAPS ?? 100);
const REQUESTS = 10_000 * SWAPS;
const MAX_SECONDS = 600;

const [first, second, corpus, ...options] = process.argv.slice(2);
const models = [second, first].map((path) => readFileSync(path));
const path = temporary("live.model");
copyFileSync(first, path);
const { url, stop } = await serve(["--model", path, "--ads", join(corpus, "test.tsv"), ...options]);

const ads = readSplit(corpus, "test").map(({ description }) => description);
const requests = ads.slice(0, 2000).map((ad, i): Request => {
  if (i === 0) return { path: "/v1/classify", body: { ads: ads.slice(0, 1000) } };
  if (i % 500 === 0) return { path: "/v1/suggest?keyword=software" };
  return i % 100 === 0
    ? { path: "/v1/match", body: { page: ad } }
    : { path: "/v1/classify", body: { ads: [ad] } };
});

const deadline = performance.now() + 1000 * MAX_SECONDS;

/** Changes the file, and waits until a counter shows that the server has dealt with it. */
async function change(counter: string, write: () => Promise<void>): Promise<void> {
  const before = await metric(url, counter);
  await write();
  while ((await metric(url, counter)) === before) {
    if (performance.now() > deadline) throw new Error(`${counter} did not rise in time`);
    await sleep(25);
  }
}

const memory: Record<string, number> = {};
let swaps = 0;

async function swapAll(): Promise<void> {
  for (; swaps < SWAPS; swaps++) {
    const bytes = models[swaps % 2];
    if (swaps % 5 === 2) {
      const flipped = Buffer.from(bytes);
      flipped[bytes.length >> 1] ^= 1;
      const damaged = swaps % 2 === 0 ? flipped : bytes.subarray(0, bytes.length >> 1);
      await change("adtopic_model_rejections_total", () => writeFile(path, damaged));
    }
    await change("adtopic_model_swaps_total", async () => {
      if (swaps % 3 > 0) return writeFile(path, bytes);
      await writeFile(`${path}.new`, bytes);
      await rename(`${path}.new`, path);
    });
    if (swaps % 10 !== 9) continue;
    await sleep(300);
    memory[`MB after ${swaps + 1} swaps`] = Math.round(
      (await metric(url, "process_resident_memory_bytes")) / 2 ** 20,
    );
  }
}

const total = { requests: 0, failures: 0, worstP99Ms: 0 };

async function loadAll(): Promise<void> {
  while ((total.requests < REQUESTS || swaps < SWAPS) && performance.now() < deadline) {
    const round = await load(url, requests, 5, 16);
    total.requests += round.requests;
    total.failures += round.failures;
    total.worstP99Ms = Math.max(total.worstP99Ms, round.p99Ms);
  }
}

await Promise.all([swapAll(), loadAll()]);
console.table({ ...total, swaps, rejected: await metric(url, "adtopic_model_rejections_total"), ...memory });
await stop();
process.exitCode = Number(total.failures > 0);
