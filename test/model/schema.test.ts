import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openModel, tuneModel } from "../../lib/index.js";
import { migrate } from "../../lib/model/migrate.js";
import { MODEL_SCHEMA } from "../../lib/model/schema.js";
import { decode, encode, FORMAT_VERSION } from "../../lib/storage/container.js";
import { scratch } from "../helpers.js";
import { answersOf, KEPT, nameIn, SMALL_MODELS } from "./small-models.js";

const manifestOf = (version, name) =>
  decode(
    Uint8Array.from(readFileSync(join(KEPT, `v${version}`, `${nameIn(`v${version}`, name)}.model`))).buffer,
  );
const withoutUndefined = (manifest) => decode(Uint8Array.from(Buffer.concat(encode(manifest))).buffer);

describe.each(SMALL_MODELS)("the %s model", (name) => {
  test.each([1, FORMAT_VERSION])("of version %i is read whole: writing it back loses no key", (version) => {
    const migrated = migrate(manifestOf(version, name), version);
    expect(withoutUndefined(MODEL_SCHEMA.write(MODEL_SCHEMA.read(migrated, "manifest")))).toEqual(migrated);
  });
});

test("a field that the schema does not list never reaches a file", () => {
  const contents = MODEL_SCHEMA.read(manifestOf(FORMAT_VERSION, "auto"), "manifest");
  expect(MODEL_SCHEMA.write({ ...contents, scratch: 1 })).not.toHaveProperty("scratch");
});

test("a value of the wrong type is named", () => {
  const manifest = manifestOf(FORMAT_VERSION, "auto");
  manifest.classifier.vocabulary.words = new Float32Array(48);
  expect(() => openModel(scratch("bad.model", Buffer.concat(encode(manifest))))).toThrow(
    "the model is damaged: manifest.classifier.vocabulary.words is missing or malformed",
  );
});

test("an old model says its own version, and is saved as the current one", async () => {
  const [model, save] = [join(KEPT, "v1", "vectors.model"), scratch("tuned.model")];
  await tuneModel([{ category: "Cars", title: "used sedan" }], { model, save });
  const [before, after] = [openModel(model), openModel(save)];
  expect([before.info().formatVersion, after.info().formatVersion]).toEqual([1, FORMAT_VERSION]);
  expect(answersOf(after).concept).toEqual(answersOf(before).concept);
  expect(after.classify("motel").categories[0].id).toBe(before.classify("motel").categories[0].id);
});
