// Writes the small models of the current format version, and their answers, that every later release must give.
// Once a version is released, its folder never changes.
import { mkdirSync, writeFileSync } from "node:fs";
import { openModel } from "../dist/index.js";
import { FORMAT_VERSION } from "../dist/storage/container.js";
import { answersOf, buildVariety } from "../test/model/small-models.js";

const folder = `test/fixtures/models/v${FORMAT_VERSION}`;
mkdirSync(folder, { recursive: true });
for (const path of await buildVariety(folder))
  writeFileSync(path.replace(/model$/, "json"), `${JSON.stringify(answersOf(openModel(path)))}\n`);
