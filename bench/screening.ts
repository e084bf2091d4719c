// npx tsx bench/screening.ts [accuracy|thorough|speed]: the starter model's verdicts, and what they cost.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "../dist/arrays.js";
import { openModel, type ScreenResult, type Strictness } from "../dist/index.js";
import { Random } from "../dist/random.js";
import { mean } from "./fit/optimise.ts";
import { adtopic, onOneCore, race } from "./support/commands.ts";
import { temporary } from "./support/paths.ts";
import { type Row, readRows, readTsv } from "./support/small-sets.ts";
import { printTable } from "./support/table.ts";

const ADS = 300_000;
const REAL = readRows("ads", "sensitive.tsv");
const written = (name: string): Row[] =>
  readTsv(join(import.meta.dirname, "..", "test", "fixtures", "flags", name));

function sharesOf(results: readonly ScreenResult[]): Record<string, string> {
  const share = (...verdicts: string[]): string =>
    mean(results.map(({ verdict }) => +verdicts.includes(verdict))).toFixed(3);
  return { ads: String(results.length), block: share("block"), "block or review": share("block", "review") };
}

async function measureAccuracy(thorough: boolean): Promise<void> {
  const model = openModel();
  const flags = model.info().flags ?? [];
  const measure = async (name: string, ads: Row[], level: Strictness = "normal", block = flags) => {
    const strictness = Object.fromEntries(block.map((flag) => [flag, level]));
    return { "": name, ...sharesOf(await model.screenAsync(ads, { block, strictness, thorough })) };
  };
  const [sensitive, innocent] = [true, false].map((is) => REAL.filter((ad) => (ad.flags !== "") === is));
  const rows = [];
  for (const level of ["lenient", "normal", "strict"] as const)
    rows.push(
      await measure(`sensitive, ${level}`, sensitive, level),
      await measure(`others, ${level}`, innocent, level),
    );
  printTable("Real ads", rows.splice(0));

  for (const flag of flags)
    rows.push(
      await measure(
        flag,
        written("feeds.tsv").filter((ad) => ad.flags === flag),
        "normal",
        [flag],
      ),
    );
  for (const name of ["two-topics", "look-alikes"]) rows.push(await measure(name, written(`${name}.tsv`)));
  const foreign = (model.info().languages ?? []).slice(1).flatMap((code) => written(`${code}.tsv`));
  rows.push(
    await measure(
      "twelve languages, sensitive",
      foreign.filter((ad) => ad.flags),
    ),
  );
  rows.push(
    await measure(
      "twelve languages, others",
      foreign.filter((ad) => !ad.flags),
    ),
  );
  printTable("Model-written ads", rows);
  model.close();
}

/** The real ads, with their words shuffled. */
function measureSpeed(): void {
  const random = new Random(0);
  const path = temporary("screened.txt");
  const words = REAL.map(({ title, description }) => `${title} ${description}`.split(" "));
  writeFileSync(
    path,
    range(ADS)
      .map((at) => random.shuffle(words[at % words.length]).join(" "))
      .join("\n"),
  );
  const command = (name: string, ...flags: string[]) =>
    onOneCore(adtopic(name, path, "--threads", "1", ...flags));
  const ids = ["IAB7-39", "IAB8-18", "IAB8-5", "IAB9-9", "IAB11", "IAB14-1", "IAB23", "IAB25", "IAB26"];
  const seconds = race(
    {
      classify: command("classify"),
      screen: command("screen"),
      "screen, one IAB id": command("screen", "--block", "IAB9-7"),
      "screen, nine IAB ids": command("screen", "--block", ...ids),
    },
    7,
  );
  printTable(
    "The whole command on one core",
    Object.entries(seconds).map(([name, own]) => ({
      "": name,
      "µs an ad": ((1e6 * own) / ADS).toFixed(1),
      "against classify": (own / seconds.classify).toFixed(2),
    })),
  );
}

await (process.argv[2] === "speed" ? measureSpeed() : measureAccuracy(process.argv[2] === "thorough"));
