// npx tsx bench/languages.ts [accuracy|speed]: the starter model on ads in other languages.
import { writeFileSync } from "node:fs";
import { range } from "../dist/arrays.js";
import { openModel } from "../dist/index.js";
import { Random } from "../dist/random.js";
import { mean } from "./fit/optimise.ts";
import { adtopic, onOneCore, race } from "./support/commands.ts";
import { temporary } from "./support/paths.ts";
import { IAB_FILE, withIabId } from "./support/real-ads.ts";
import { type Row, readRows } from "./support/small-sets.ts";
import { printTable } from "./support/table.ts";

const ADS = 200_000;
const TRANSLATED = readRows("ads", "translated.tsv");
const FOREIGN = readRows("ads", "foreign.tsv");
const CODES = [...new Set(TRANSLATED.map(({ lang }) => lang))];
const inLanguages = (rows: Row[], ...codes: string[]): Row[] =>
  rows.filter(({ lang }) => codes.includes(lang));

async function measureAccuracy(): Promise<void> {
  const model = openModel();
  const evaluate = (rows: readonly Row[]) => model.evaluate(rows.map(withIabId), { taxonomy: IAB_FILE });
  const english = (await evaluate(inLanguages(TRANSLATED, "en"))).hF;
  const sets = [
    ...CODES.map((code) => [`translated, ${code}`, inLanguages(TRANSLATED, code)] as const),
    ...[["ja"], ["es", "id", "pt"], ["th", "vi"]].map(
      (codes) => [`real, ${codes}`, inLanguages(FOREIGN, ...codes)] as const,
    ),
    ["all but English", [...TRANSLATED, ...FOREIGN].filter(({ lang }) => lang !== "en")] as const,
    ["all", [...TRANSLATED, ...FOREIGN]] as const,
  ];
  const rows = [];
  for (const [ads, own] of sets) {
    const { hF, calibrationError, coverage } = await evaluate(own);
    const isTold = model
      .classifyBatch(own.map(withIabId))
      .map(({ language }, at) => +(language === own[at].lang));
    const cells = {
      hF,
      "of English": hF / english,
      "calibration error": calibrationError,
      coverage,
      "language right": mean(isTold),
    };
    rows.push({
      ads,
      ...Object.fromEntries(Object.entries(cells).map(([name, value]) => [name, value.toFixed(3)])),
    });
  }
  printTable("The starter model", rows);
}

/** Each ad has its words shuffled. A word in Latin letters keeps a space, or it would join another into a new one. */
async function measureSpeed(): Promise<void> {
  const random = new Random(0);
  const commands = CODES.map((code) => {
    const isSpaced = code !== "ja" && code !== "zh";
    const segmenter = new Intl.Segmenter(code, { granularity: "word" });
    const ads = inLanguages(TRANSLATED, code).map(({ description }) =>
      isSpaced
        ? description.split(" ")
        : Array.from(segmenter.segment(description), ({ segment }) => segment.replace(/\w$/, "$& ")),
    );
    const path = temporary(`${code}.txt`);
    const lines = range(ADS).map((at) => random.shuffle([...ads[at % ads.length]]).join(isSpaced ? " " : ""));
    writeFileSync(path, lines.join("\n"));
    return [code, onOneCore(adtopic("classify", path, "--threads", "1", "--format", "tsv"))];
  });
  const seconds = race<string>(Object.fromEntries(commands), 5);
  printTable(
    "The whole command on one core",
    CODES.map((code) => ({
      language: code,
      "µs an ad": ((1e6 * seconds[code]) / ADS).toFixed(1),
      "against English": (seconds[code] / seconds.en).toFixed(2),
    })),
  );
}

await (process.argv[2] === "speed" ? measureSpeed() : measureAccuracy());
