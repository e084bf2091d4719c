// Model files whose checksums are right and whose contents are not. Whatever opens is put to every use.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Job } from "../../dist/api/job.js";
import { Model } from "../../dist/api/model.js";
import { resolveOptions } from "../../dist/classify/options.js";
import { AdtopicError } from "../../dist/errors.js";
import { RESULT_FORMATS } from "../../dist/io/write/results.js";
import { LoadedModel } from "../../dist/model/loaded-model.js";
import { decode, encode } from "../../dist/storage/container.js";
import { WEIGHTINGS } from "../../dist/suggest/suggestion.js";
import { packTexts } from "../../dist/text/text-batch.js";
import { ADS, buildVariety } from "../model/small-models.js";
import { copyTree, mutate } from "./mutate.js";

const KEYWORDS = ["jaguar", "resort", "cheap hotel", "kitten food", "beach sedan", "flight"];
const BATCH = { texts: packTexts(ADS.filter((ad) => typeof ad === "string")) };

/** Gives nothing for an AdtopicError, the only one allowed. */
function unlessRefused(action) {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof AdtopicError)) throw error;
  }
}

function use(loaded, dice) {
  const model = new Model(loaded);
  const options = {
    top: dice.pick([1, 3, 40]),
    alpha: dice.pick([undefined, 0.5, 1]),
    minConfidence: dice.pick([0, 0.6]),
    exact: dice.pick([false, true]),
    explain: dice.pick([false, true]),
  };
  const job = { ...resolveOptions(options, model.info()), format: dice.pick(RESULT_FORMATS) };
  const uses = [
    () => model.classifyBatch(ADS),
    () => model.classifyBatch(ADS, options),
    () => new Job(loaded, job).run(BATCH, 1),
    () => model.related(dice.pick(KEYWORDS)),
    () => model.suggest(dice.pick(KEYWORDS), { negatives: true }),
    () =>
      model.suggest(dice.pick(KEYWORDS), {
        weighting: dice.pick(WEIGHTINGS),
        flat: dice.pick([false, true]),
      }),
    () => model.suggest(dice.pick(KEYWORDS), { under: "Travel" }),
    () => model.concept(dice.pick([undefined, "Travel", "c1"])),
  ];
  for (const action of uses) JSON.stringify(unlessRefused(action));
}

export async function prepare(folder) {
  const originals = (await buildVariety(folder)).map((path) =>
    decode(Uint8Array.from(readFileSync(path)).buffer),
  );
  const path = join(folder, "spoiled.model");

  return (dice, describe) => {
    const contents = copyTree(dice.pick(originals));
    // A section as the manifest writes it, which may point anywhere.
    const strayArray = (value) => ({
      $section: dice.pick(["u8", "i32", "u32", "f32", "f64", "i8", "constructor"]),
      offset: dice.pick([64 * dice.below(64), dice.numberNear(64)]),
      length: dice.pick([value?.length, dice.numberNear(16)]),
    });
    describe(`${contents.classifier.method}: ${mutate(contents, dice, strayArray)}`);
    writeFileSync(path, Buffer.concat(encode(contents)));
    const options = { engine: dice.pick(["native", "ts"]), inPlace: dice.pick([false, true]) };
    const loaded = unlessRefused(() => LoadedModel.open(path, options));
    try {
      if (loaded) use(loaded, dice);
    } finally {
      loaded?.close();
    }
    return loaded !== undefined;
  };
}
