// npx tsx bench/fit/run.ts [name…]: the ablations, and a refit of every fitted constant. No script changes a file,
// but for `starter --write`.
import { parseArgs } from "node:util";
import { DATA, HAS_DATA } from "../support/paths.ts";
import { ablate } from "./ablation.ts";
import { refitCalibrations } from "./calibration.ts";
import { refitCorrections } from "./corrections.ts";
import { refitFlags } from "./flags.ts";
import { refitHyperparameters } from "./hyperparameters.ts";
import { refitLanguages } from "./languages.ts";
import { refitNearDuplicates } from "./near-duplicates.ts";
import { refitSecondOpinion } from "./second-opinion.ts";
import { refitStackingPrior } from "./stacking-prior.ts";
import { refitStarter } from "./starter.ts";
import { refitMatching, refitNames, refitTransfer } from "./zero-shot.ts";

const SCRIPTS = new Map<string, () => Promise<void>>([
  ["ablation", ablate],
  ["stacking-prior", refitStackingPrior],
  ["calibration", refitCalibrations],
  ["starter", () => refitStarter(values.write)],
  ["names", refitNames],
  ["transfer", refitTransfer],
  ["matching", refitMatching],
  ["corrections", refitCorrections],
  ["second-opinion", () => refitSecondOpinion(false)],
  ["head", () => refitSecondOpinion(true)],
  ["flags", refitFlags],
  ["languages", refitLanguages],
  ["hyperparameters", refitHyperparameters],
  ["near-duplicates", refitNearDuplicates],
]);

const { values, positionals } = parseArgs({
  options: { write: { type: "boolean" } },
  allowPositionals: true,
});
const names = positionals.length > 0 ? positionals : [...SCRIPTS.keys()];
if (!names.every((name) => SCRIPTS.has(name))) fail(`choose among ${[...SCRIPTS.keys()].join(", ")}`);
if (!HAS_DATA) fail(`there are no corpora in ${DATA}; set ADTOPIC_DATA`);
for (const name of names) await SCRIPTS.get(name)?.();

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}
