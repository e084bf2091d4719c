// Makes the JavaScript, the addon, the word vectors and the starter model.
// With --prepare, as npm runs it on installing and packing, it keeps data that is newer than its sources and
// does without a compiler.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { compileAddon, reportNoAddon, run } from "./steps.js";

const isPreparing = process.argv.includes("--prepare");

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isNewerThan(file, folders) {
  return folders.every((folder) =>
    readdirSync(folder, { recursive: true }).every(
      (entry) => changedAt(join(folder, entry)) < changedAt(file),
    ),
  );
}

async function make(file, sources, script) {
  if (!isPreparing || !isNewerThan(file, sources)) await run(`npm run --silent ${script}`);
}

await Promise.all([
  isPreparing ? compileAddon().catch(reportNoAddon) : compileAddon(),
  run("npm run --silent build:js").then(() => make("assets/english.vectors", ["lib"], "build:vectors")),
]);
await make("assets/starter.model", ["lib", "starter"], "build:starter");
