// npx tsx bench/fit/run.ts [name…]: the ablations, and a refit of every fitted constant. No script changes a file.
import { DATA, HAS_DATA } from "../support/paths.ts";
import { ablate } from "./ablation.ts";
import { refitCalibrations } from "./calibration.ts";
import { refitHyperparameters } from "./hyperparameters.ts";
import { refitNearDuplicates } from "./near-duplicates.ts";
import { refitPseudoLabels } from "./pseudo-labels.ts";
import { refitRelabelling } from "./relabelling.ts";
import { refitStackingPrior } from "./stacking-prior.ts";
import { ablateZeroShot, refitZeroShot } from "./zero-shot.ts";

const SCRIPTS = new Map([
  ["ablation", ablate],
  ["stacking-prior", refitStackingPrior],
  ["calibration", refitCalibrations],
  ["zero-shot-ablation", ablateZeroShot],
  ["zero-shot", refitZeroShot],
  ["pseudo-labels", refitPseudoLabels],
  ["relabelling", refitRelabelling],
  ["hyperparameters", refitHyperparameters],
  ["near-duplicates", refitNearDuplicates],
]);

const names = process.argv.length > 2 ? process.argv.slice(2) : [...SCRIPTS.keys()];
if (!names.every((name) => SCRIPTS.has(name))) fail(`choose among ${[...SCRIPTS.keys()].join(", ")}`);
if (!HAS_DATA) fail(`there are no corpora in ${DATA}; set ADTOPIC_DATA`);
for (const name of names) await SCRIPTS.get(name)?.();

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}
