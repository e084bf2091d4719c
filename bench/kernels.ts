// The engines alone: queries that are already vectorized, against the default model's matrices.

import type { LinearWeights } from "../dist/classify/linear/scorer.js";
import { MARGIN, MAX_CANDIDATES } from "../dist/classify/tree-softmax.js";
import { loadAddon } from "../dist/engine/addon.js";
import { chooseEngine, type EngineOptions } from "../dist/engine/choose.js";
import { LoadedModel } from "../dist/model/loaded-model.js";
import { rowLength } from "../dist/sparse/csr.js";
import { Queries } from "../dist/sparse/queries.js";
import { packTexts } from "../dist/text/text-batch.js";
import { microseconds } from "./library.js";
import { printTable, times } from "./support/table.js";
import type { Workload } from "./support/workload.js";

const ADS = 10_000;

/** How fast one core reads memory in order, in GB/s: memchr over far more than the caches hold. */
function memoryBandwidth(): number {
  const block = Buffer.alloc(2 ** 30, 1);
  return block.length / 1000 / microseconds(() => block.indexOf(0));
}

export function kernelRow(
  name: string,
  path: string,
  ads: readonly string[],
): Record<string, string | number> {
  const model = LoadedModel.open(path);
  const { index, searchLimits } = model.contents.classifier.weights as LinearWeights;
  const texts = packTexts(ads.slice(0, ADS));
  const queries = new Queries();
  for (let ad = 0; ad < texts.ends.length; ad++) {
    model.classifier.vectorizer.append(texts, ad, queries);
    queries.endQuery();
  }
  const timeOn = (engine: EngineOptions): number => {
    const searcher = model.own(chooseEngine(engine).searcher(index));
    return microseconds(
      () =>
        searcher.search(queries, { ...searchLimits, top: MAX_CANDIDATES, postingBudget: 0, margin: MARGIN }),
      queries.count,
    );
  };
  const kernels = loadAddon().kernels.map((kernel): [string, number] => [kernel, timeOn({ kernel })]);
  const [[, fastest]] = kernels;
  const ts = timeOn({ engine: "ts" });

  const { dimensions, rowVectors } = index.reranking;
  const bytesOf = (row: number): number =>
    4 * rowLength(index.matrix, row) + (row < rowVectors.scales.length ? dimensions : 0);
  const bytes =
    queries.rows.subarray(0, queries.size).reduce((sum, row) => sum + bytesOf(row), 0) / queries.count;
  model.close();
  return {
    corpus: name,
    ...Object.fromEntries(kernels),
    TypeScript: ts,
    ratio: times(ts / fastest),
    "rows read, GB/s": bytes / fastest / 1000,
  };
}

export function benchKernels(workloads: readonly Workload[]): void {
  const rows = workloads.map((workload) => kernelRow(workload.name, workload.model(), workload.ads(ADS)));
  printTable(
    `The search alone, in µs an ad. One core reads memory in order at ${memoryBandwidth().toFixed(1)} GB/s`,
    rows,
  );
}
