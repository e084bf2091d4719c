// Every feature through the command line.
import { adtopic, type Command, onOneCore, race } from "./support/commands.js";
import { printTable, times } from "./support/table.js";
import { classify, type Workload } from "./support/workload.js";

/** Threads are for large files. */
const THREADED_ADS = 2_000_000;
/** Of the usual ads, for the slow methods. */
const SLOW_SHARE = 0.1;

export function benchCommands(workloads: readonly Workload[]): void {
  const rows = workloads.flatMap((workload) => {
    const model = workload.model();
    const few = workload.adsFile("txt", String, SLOW_SHARE * workload.settings.ads);
    const features: Record<string, Command> = {
      "classify a file": classify(workload.adsFile(), model),
      "with expansion": classify(workload.adsFile(), model, "--alpha", "0.3"),
      "kNN, a tenth of the file": classify(few, workload.model("knn")),
      "classify one ad": adtopic("classify", "--text", workload.ads(1)[0], "--model", model),
      suggest: adtopic("suggest", "water", "--model", model),
      related: adtopic("related", "water", "--model", model),
    };
    return Object.entries(features).map(([feature, command]) => {
      const on = (engine: string): Command => onOneCore([...command, "--engine", engine]);
      const { native, ts } = race({ native: on("native"), ts: on("ts") }, workload.settings.rounds);
      return { corpus: workload.name, feature, native, TypeScript: ts, ratio: times(ts / native) };
    });
  });
  printTable("Whole commands on one core, in seconds", rows);
}

export function benchFormats(workloads: readonly Workload[]): void {
  const rows = workloads.map((workload) => {
    const read = (file: string, ...flags: string[]): Command =>
      onOneCore(classify(file, workload.model(), ...flags));
    const csvLine = (ad: string, i: number): string =>
      `${i === 0 ? "id,title\n" : ""}${i},"${ad.replaceAll('"', '""')}"`;
    const { text, ...others } = race(
      {
        text: read(workload.adsFile()),
        "CSV in": read(workload.adsFile("csv", csvLine)),
        "JSON Lines in": read(
          workload.adsFile("jsonl", (title, i) => JSON.stringify({ id: String(i), title })),
        ),
        "JSON Lines out": read(workload.adsFile(), "--format", "jsonl"),
        "AVX2 or scalar": read(workload.adsFile(), "--kernel", process.arch === "x64" ? "avx2" : "scalar"),
      },
      workload.settings.rounds,
    );
    return {
      corpus: workload.name,
      ...Object.fromEntries(Object.entries(others).map(([name, time]) => [name, times(time / text)])),
    };
  });
  printTable("Time against plain text in and TSV out", rows);
}

export function benchThreads(workloads: readonly Workload[]): void {
  const rows = workloads.map((workload) => {
    const command = classify(workload.adsFile("txt", String, THREADED_ADS), workload.model());
    const { one, two } = race(
      { one: command, two: [...command, "--threads", "2"] },
      workload.settings.rounds,
    );
    return { corpus: workload.name, "one thread": one, two, gain: times(one / two) };
  });
  printTable(`The whole command on ${THREADED_ADS} ads, in seconds`, rows);
}
