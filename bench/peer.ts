// Whole commands beside fastText's.
import { statSync } from "node:fs";
import { onOneCore, race } from "./support/commands.js";
import { predictCommand, trainCommand } from "./support/fasttext.js";
import { printTable, times } from "./support/table.js";
import { classify, type Workload } from "./support/workload.js";

export function benchBuild(workloads: readonly Workload[]): void {
  const rows = workloads.map((workload) => {
    const { peer, ours } = race({ peer: trainCommand(workload), ours: workload.buildCommand("auto") }, 1);
    return {
      corpus: workload.name,
      fastText: peer,
      adtopic: ours,
      ratio: times(ours / peer),
      "model, MB": statSync(workload.model()).size / 1e6,
    };
  });
  printTable("Building, on all cores, in seconds", rows);
}

export function benchPeer(workloads: readonly Workload[]): void {
  const rows = workloads.map((workload) => {
    const ours = (method: string, ...flags: string[]) =>
      onOneCore(classify(workload.adsFile(), workload.model(method), ...flags));
    const { fastText, ...others } = race(
      {
        fastText: onOneCore(predictCommand(workload)),
        default: ours("auto"),
        "default, alpha 0.3": ours("auto", "--alpha", "0.3"),
        "centroid, alpha 0": ours("centroid", "--alpha", "0"),
        "centroid, alpha 0.3": ours("centroid", "--alpha", "0.3"),
      },
      workload.settings.rounds,
    );
    const perAd = (time: number): string => ((1e6 * time) / workload.settings.ads).toFixed(2);
    const cells = Object.entries(others).map(([name, time]) => [
      name,
      `${perAd(time)} (${times(fastText / time)})`,
    ]);
    return { corpus: workload.name, fastText: perAd(fastText), ...Object.fromEntries(cells) };
  });
  printTable(
    `The whole command on one core and ${workloads[0].settings.ads} ads, in µs an ad (times fastText's speed)`,
    rows,
  );
}
