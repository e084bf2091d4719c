// npx tsx bench/second-opinion.ts speed | memory | corpora [name…]: what --thorough costs, and what it gains on the corpora.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "../dist/arrays.js";
import { sentenceOf } from "../dist/classify/second-opinion/candidates.js";
import { Encoder } from "../dist/encoder/encoder.js";
import { chooseEncoder } from "../dist/encoder/locate.js";
import { buildModel, openModel } from "../dist/index.js";
import { textOfAd } from "../dist/io/read/ad-objects.js";
import { Random } from "../dist/random.js";
import { timeAndMemory } from "./support/commands.ts";
import { CORPORA, DATA, temporary } from "./support/paths.ts";
import { readRows } from "./support/small-sets.ts";
import { printTable } from "./support/table.ts";

const ROUNDS = 7;
const ADS = readRows("real-ads.tsv").map(({ title, description, url }) => ({ title, description, url }));

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Each side has one encoder process, and they take turns. The median leaves out the round that loads them. */
async function measureSpeed(): Promise<void> {
  const model = openModel();
  const encoder = await Encoder.open(() => chooseEncoder({}), 1);
  const sentences = ADS.map((ad) => sentenceOf(textOfAd(ad)));
  const rounds: number[][] = [];
  for (const _ of range(ROUNDS)) {
    rounds.push([
      await secondsOf(() => model.classifyBatchAsync(ADS, { thorough: true, threads: 1 })),
      await secondsOf(() => encoder.encode(sentences)),
    ]);
  }
  const [thorough, every] = [0, 1].map(
    (side) =>
      ADS.length / rounds.map((round) => round[side]).sort((left, right) => left - right)[ROUNDS >> 1],
  );
  printTable("Ads a second", [
    {
      thorough: thorough.toFixed(0),
      "the encoder alone": every.toFixed(0),
      ratio: (thorough / every).toFixed(2),
    },
  ]);
}

/** Each ad has its words shuffled, so that none is encoded only once for many. */
async function measureMemory(): Promise<void> {
  const random = new Random(0);
  const rows = [10_000, 1_000_000].map((count) => {
    const lines = range(count).map((at) => {
      const { title, description } = ADS[at % ADS.length];
      return `${title} ${random.shuffle(description.split(" ")).join(" ")}\n`;
    });
    const [input, out] = [temporary("thorough.txt"), temporary("thorough.csv")];
    writeFileSync(input, lines.join(""));
    const { seconds, megabytes } = timeAndMemory("classify", input, "--thorough", "--out", out);
    return { ads: String(count), seconds: seconds.toFixed(1), "peak MiB": megabytes.toFixed(0) };
  });
  printTable("The command, without its encoder's processes", rows);
}

async function measureCorpora(): Promise<void> {
  const rows = [];
  for (const corpus of process.argv.length > 3 ? process.argv.slice(3) : CORPORA) {
    const [docs, validation, test] = ["train", "validation", "test"].map((split) =>
      join(DATA, "corpora", corpus, `${split}.tsv`),
    );
    const out = temporary("thorough.model");
    const seconds = await secondsOf(() =>
      buildModel({ docs, validation, maxPhrase: 1, thorough: true, out }),
    );
    const model = openModel(out);
    const [fast, thorough] = [await model.evaluate(test), await model.evaluate(test, { thorough: true })];
    rows.push({
      corpus,
      fast: fast.hF.toFixed(4),
      thorough: thorough.hF.toFixed(4),
      "calibration error": thorough.calibrationError.toFixed(3),
      "second opinion": (thorough.secondOpinions ?? 0).toFixed(2),
      "build, s": seconds.toFixed(0),
    });
    console.error(JSON.stringify(rows.at(-1)));
    model.close();
  }
  printTable("hF on the test splits", rows);
}

const SECTIONS: Record<string, () => Promise<void>> = {
  speed: measureSpeed,
  memory: measureMemory,
  corpora: measureCorpora,
};
await SECTIONS[process.argv[2] ?? "speed"]();
