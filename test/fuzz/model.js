// Model files whose checksums are right and whose contents are not. Whatever opens is put to every use.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Writable } from "node:stream";
import { AdtopicError, openModel, RESULT_FORMATS, WEIGHTINGS } from "../../dist/index.js";
import { migrate } from "../../dist/model/migrate.js";
import { decode, encode, readHeader } from "../../dist/storage/container.js";
import { ADS as ENGLISH_ADS, FOREIGN_ADS, keptModels } from "../model/small-models.js";
import { copyTree, mutate } from "./mutate.js";

const ADS = [...ENGLISH_ADS, ...FOREIGN_ADS];

const KEYWORDS = ["jaguar", "resort", "cheap hotel", "kitten food", "beach sedan", "flight"];

/** Gives nothing for an AdtopicError, the only one allowed. */
async function unlessRefused(action) {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof AdtopicError)) throw error;
  }
}

async function use(model, dice) {
  const options = {
    top: dice.pick([1, 3, 40]),
    alpha: dice.pick([undefined, 0.5, 1]),
    minConfidence: dice.pick([0, 0.6]),
    exact: dice.pick([false, true]),
    explain: dice.pick([false, true]),
  };
  const out = new Writable({ write: (_, __, done) => done() });
  const uses = [
    () => model.classifyBatch(ADS),
    () => model.screen(ADS),
    () => model.screen(ADS, { block: ["Travel"] }),
    () => model.classifyBatch(ADS, options),
    () => model.classifyFile(ADS, { ...options, out, format: dice.pick(RESULT_FORMATS) }),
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
  for (const action of uses) JSON.stringify(await unlessRefused(action));
}

export async function prepare(folder) {
  const originals = keptModels().map((path) => {
    const { buffer } = Uint8Array.from(readFileSync(path));
    return migrate(decode(buffer), readHeader(buffer).version);
  });
  const path = join(folder, "spoiled.model");

  return async (dice, describe) => {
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
    const model = await unlessRefused(() => openModel(path, options));
    try {
      if (model) await use(model, dice);
    } finally {
      model?.close();
    }
    return model !== undefined;
  };
}
