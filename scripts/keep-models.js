// Writes the small models of the current format version, and their answers, that every later release must give.
// Once a version is released, its folder never changes.
import { mkdirSync, writeFileSync } from "node:fs";
import { METHOD_NAMES } from "../dist/classify/method.js";
import { buildModel, openModel } from "../dist/index.js";
import { FORMAT_VERSION } from "../dist/model/format.js";
import { answersOf, smallBuild } from "../test/model/small-models.js";

const folder = `test/fixtures/models/v${FORMAT_VERSION}`;
mkdirSync(folder, { recursive: true });
for (const method of METHOD_NAMES) {
  const path = `${folder}/${method}.model`;
  await buildModel(smallBuild(method, path));
  writeFileSync(`${folder}/${method}.json`, `${JSON.stringify(answersOf(openModel(path)))}\n`);
}
