// Generated inputs at the papers' size, beside a tenth of it.
import { appendFileSync, existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { generate } from "./generate/generate.js";
import { kernelRow } from "./kernels.js";
import { onOneCore, race, timeAndMemory } from "./support/commands.js";
import { cached } from "./support/paths.js";
import { printTable, times } from "./support/table.js";
import { classify, type Settings } from "./support/workload.js";

const ADS = 1_000_000;
const SCALES = { "a tenth": 0.1, full: 1 };

export async function benchScale({ rounds, reuse }: Settings): Promise<void> {
  const rows = [];
  const kernels = [];
  for (const [name, scale] of Object.entries(SCALES)) {
    const folder = cached(`scale-${scale}`);
    await generate(folder, scale, ADS);
    const [docs, queries, ads, model, many] = [
      "train.tsv",
      "queries.txt",
      "ads.txt",
      "auto.model",
      "many.txt",
    ].map((file) => join(folder, file));
    const build =
      reuse && existsSync(model)
        ? undefined
        : timeAndMemory("build", "--docs", docs, "--queries", queries, "--out", model);
    const command = classify(ads, model);
    const { native, two } = race({ native: onOneCore(command), two: [...command, "--threads", "2"] }, rounds);
    const { ts } = race({ ts: onOneCore([...command, "--engine", "ts"]) }, 1);

    const lines = readFileSync(ads);
    for (let copy = 0; copy < 10; copy++) appendFileSync(many, lines);
    const [million, tenMillion] = [ads, many].map(
      (file) => timeAndMemory("classify", file, "--model", model).megabytes,
    );
    rmSync(many);
    rows.push({
      size: name,
      "build, s": build?.seconds ?? "",
      "build, MiB": build?.megabytes ?? "",
      "model, MB": statSync(model).size / 1e6,
      "µs an ad": (1e6 * native) / ADS,
      "against TypeScript": times(ts / native),
      "two threads": times(native / two),
      "1M ads, MiB": million,
      "10M ads, MiB": tenMillion,
    });
    kernels.push(kernelRow(name, model, lines.toString("utf8", 0, 2 ** 21).split("\n")));
  }
  printTable("Whole commands on generated inputs", rows);
  printTable("The search alone, in µs an ad", kernels);
}
