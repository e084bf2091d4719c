// The server's rates under wrk on loopback, beside an empty route's and the library's.
// Usage: npx tsx bench/server/throughput.ts MODEL CORPUS_FOLDER [ROUNDS]

import { join } from "node:path";
import { openModel } from "../../dist/index.js";
import { processorTime } from "../support/clock.js";
import { readSplit } from "../support/corpus.js";
import { load, metric, type Request, serve } from "./harness.js";

const [modelPath, corpus, rounds = "3"] = process.argv.slice(2);
const ads = readSplit(corpus, "test").map(({ description }) => ({ description }));
const batchesOf = (size: number): Request[] =>
  Array.from({ length: Math.min(2000, Math.floor(ads.length / size)) }, (_, i) => ({
    path: "/v1/classify",
    body: { ads: ads.slice(size * i, size * (i + 1)) },
  }));
const pages = ads
  .slice(0, 2000)
  .map(({ description }) => ({ path: "/v1/match", body: { page: description } }));
const cases = [
  { name: "empty route", requests: [{ path: "/healthz" }], size: 0, connections: 64 },
  { name: "one ad", requests: batchesOf(1), size: 1, connections: 64 },
  { name: "100 ads", requests: batchesOf(100), size: 100, connections: 8 },
  { name: "1,000 ads", requests: batchesOf(1000), size: 1000, connections: 8 },
  { name: "match", requests: pages, size: 0, connections: 16 },
].map((item) => ({ ...item, rate: 0, cost: Number.POSITIVE_INFINITY, failures: 0 }));

const model = openModel(modelPath);
const { url, stop } = await serve(["--model", modelPath, "--ads", join(corpus, "train.tsv")]);
const serverTime = () => metric(url, "process_cpu_seconds_total");
let libraryRate = 0;
let libraryCost = Number.POSITIVE_INFINITY;
// The cases take turns and each keeps its best round, so that a busy spell spoils no ratio.
for (let round = 0; round < Number(rounds); round++) {
  for (const item of cases) {
    const before = await serverTime();
    const { requests, failures, seconds } = await load(url, item.requests, 1, item.connections);
    item.cost = Math.min(item.cost, (1e6 * ((await serverTime()) - before)) / requests);
    item.rate = Math.max(item.rate, requests / seconds);
    item.failures += failures;
  }
  const [start, before] = [performance.now(), processorTime()];
  let count = 0;
  while (performance.now() - start < 1000) count += model.classifyBatch(ads).length;
  libraryRate = Math.max(libraryRate, (1000 * count) / (performance.now() - start));
  libraryCost = Math.min(libraryCost, (1e6 * (processorTime() - before)) / count);
}
console.log(`library: ${Math.round(libraryRate)} ads/s, ${libraryCost.toFixed(1)} processor µs each`);
console.table(
  cases.map(({ name, size, rate, cost, failures }) => ({
    name,
    "requests/s": Math.round(rate),
    "processor µs": Number(cost.toFixed(1)),
    "of empty": Number((rate / cases[0].rate).toFixed(2)),
    "of library": Number(((rate * size) / libraryRate).toFixed(2)),
    failures,
  })),
);

const largest = {
  path: "/v1/classify",
  body: { ads: Array.from({ length: 50_000 }, (_, i) => ads[i % ads.length]) },
};
const alone = await load(url, batchesOf(1), 2, 1);
const [beside, large] = await Promise.all([load(url, batchesOf(1), 2, 1), load(url, [largest], 2, 2)]);
console.log(
  `p99 of one ad: ${alone.p99Ms} ms alone, ${beside.p99Ms} ms beside ${large.requests} batches of 50,000`,
);
await stop();
