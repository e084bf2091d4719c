// Makes the JavaScript, the addon and the starter model.
// With --prepare, as npm runs it on installing and packing, it keeps data that is newer than its sources and
// does without a compiler.
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { satisfies } from "semver";
import { compileAddon, OWN_BINARY, reportNoAddon, run } from "./steps.js";

const isPreparing = process.argv.includes("--prepare");

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isNewerThan(file, folders) {
  return folders.every((folder) =>
    readdirSync(folder, { recursive: true }).every(
      (entry) => changedAt(join(folder, entry)) < changedAt(file),
    ),
  );
}

/** Installing from a git URL packs this folder without `prepack`, and npm 12 then runs no script that could compile. */
function shipAddon() {
  if (!existsSync(dirname(OWN_BINARY))) cpSync("build/Release/adtopic.node", OWN_BINARY);
}

// On any other Node, npm has left out the bundler's binary, and its error blames npm.
const { engines } = JSON.parse(readFileSync("node_modules/rolldown/package.json", "utf8"));
if (!satisfies(process.version, engines.node, { includePrerelease: true })) {
  console.error(
    `adtopic: building from source needs Node.js ${engines.node}; its tarball runs on more versions`,
  );
  process.exit(1);
}

await Promise.all([
  isPreparing ? compileAddon().then(shipAddon, reportNoAddon) : compileAddon(),
  run("npm run --silent build:js"),
]);
if (!isPreparing || !isNewerThan("assets/starter.model", ["lib", "starter", "languages"]))
  await run("npm run --silent build:starter");
