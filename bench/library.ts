// Every feature through the library, on both engines.
import { devNull } from "node:os";
import { Bench } from "tinybench";
import { type Model, openModel } from "../dist/index.js";
import { isInstalled, race } from "./support/commands.js";
import { predictCommand } from "./support/fasttext.js";
import { printTable, times } from "./support/table.js";
import type { Workload } from "./support/workload.js";

const BATCH = 20_000;
const KEYWORDS = 300;

/** The median time of a call, in microseconds for each of the `items` that it handles. */
export function microseconds(call: () => unknown, items = 1): number {
  const [{ result }] = new Bench({ time: 500, iterations: 5, warmupIterations: 2, throws: true })
    .add("", call)
    .runSync();
  return "latency" in result ? (1000 * result.latency.p50) / items : Number.NaN;
}

/** Words that the model has senses for. */
function keywordsOf(model: Model, ads: readonly string[]): string[] {
  const words = [...new Set(ads.slice(0, 1000).flatMap((ad) => ad.toLowerCase().match(/[a-z]{5,}/g) ?? []))];
  return words.slice(0, KEYWORDS).filter((word) => model.suggest(word).senses.length > 0);
}

function timeFeatures(workload: Workload, engine: "native" | "ts"): Record<string, number> {
  const path = workload.model();
  const [model, knn] = [path, workload.model("knn")].map((file) => openModel(file, { engine }));
  const ads = workload.ads(BATCH);
  const few = ads.slice(0, BATCH / 10);
  const keywords = keywordsOf(model, ads);
  const each = (items: readonly string[], call: (item: string) => unknown): number =>
    microseconds(() => items.map(call), items.length);
  const results = {
    open: microseconds(() => openModel(path, { engine }).close()),
    classifyBatch: microseconds(() => model.classifyBatch(ads), ads.length),
    classify: each(ads, (ad) => model.classify(ad)),
    "with expansion": microseconds(() => model.classifyBatch(ads, { alpha: 0.3 }), ads.length),
    kNN: microseconds(() => knn.classifyBatch(few), few.length),
    suggest: each(keywords, (keyword) => model.suggest(keyword)),
    related: each(keywords, (keyword) => model.related(keyword)),
  };
  model.close();
  knn.close();
  return results;
}

export function benchLibrary(workloads: readonly Workload[]): void {
  const rows = workloads.flatMap((workload) => {
    const [native, ts] = [timeFeatures(workload, "native"), timeFeatures(workload, "ts")];
    return Object.keys(native).map((feature) => ({
      corpus: workload.name,
      feature,
      native: native[feature],
      TypeScript: ts[feature],
      ratio: times(ts[feature] / native[feature]),
    }));
  });
  printTable("The library, in µs for each ad, keyword or opening", rows);
}

export function benchLatency(workloads: readonly Workload[]): void {
  const rows = workloads.map((workload) => {
    const path = workload.model();
    const model = openModel(path);
    const ads = workload.ads(5 * BATCH);
    const batch = microseconds(() => model.classifyBatch(ads), ads.length);
    for (const ad of ads) model.classify(ad);
    const calls = Float64Array.from(ads, (ad) => {
      const start = performance.now();
      model.classify(ad);
      return 1000 * (performance.now() - start);
    }).sort();
    model.close();
    const [median, slow] = [0.5, 0.99].map((share) => calls[Math.floor(share * calls.length)]);
    const peer = isInstalled("fasttext")
      ? 1000 * race({ load: predictCommand(workload, devNull) }, 9).load
      : "";
    const open = microseconds(() => openModel(path).close()) / 1000;
    return {
      corpus: workload.name,
      "in a batch": batch,
      "one call": median,
      "99th percentile": slow,
      "open, ms": open,
      "fastText loads, ms": peer,
    };
  });
  printTable("Latency, in µs", rows);
}
