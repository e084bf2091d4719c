import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { loadAddon } from "../lib/engine/addon.js";
import { buildModel, openModel } from "../lib/index.js";

export const ROOT = join(import.meta.dirname, "..");
export const SHARED = join(ROOT, "..", "shared");
export const shared = (path) => join(SHARED, "data", path);
export const hasShared = existsSync(shared(""));
export const WORKED = join(ROOT, "test", "fixtures", "worked");
export const BIN = join(ROOT, JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).bin.adtopic);

/** The TypeScript engine, and the native one with every kernel that this machine runs. */
export const ENGINES = [
  { engine: "ts" },
  ...loadAddon().kernels.map((kernel) => ({ engine: "native", kernel })),
];

// Each test file loads this module afresh, so what it writes and opens goes when that file ends.
const temporary = mkdtempSync(join(tmpdir(), "adtopic-"));
const models = [];
afterAll(() => {
  for (const model of models) model.close();
  rmSync(temporary, { recursive: true, force: true });
});

export const newFolder = () => mkdtempSync(join(temporary, "case-"));

/** A path that no other call gives, with `contents` written there if there are any. */
export function scratch(name, contents?) {
  const path = join(newFolder(), name);
  if (contents !== undefined) writeFileSync(path, contents);
  return path;
}

async function buildAt(out, options) {
  await buildModel({ out, ...options });
  return out;
}

function open(path, options?) {
  models.push(openModel(path, options));
  return models.at(-1);
}

/** The path of a model that is quick to build, for tests that the classifier does not matter to. */
export const built = (options) =>
  buildAt(scratch("test.model"), { method: "centroid", vectors: false, threads: 1, ...options });
export const opened = async (options) => open(await built(options));

/** A folder whose files keep their names, and models with the product's own defaults. */
export function workspace() {
  const folder = newFolder();
  const path = (name) => join(folder, name);
  let count = 0;
  const build = (options) => buildAt(path(`${++count}.model`), options);
  function write(name, contents) {
    writeFileSync(path(name), contents);
    return path(name);
  }
  return { folder, path, write, build, open, model: async (options) => open(await build(options)) };
}

/** Runs the command as it ships. */
export function run(args, options = {}) {
  return spawnSync(process.execPath, [BIN, ...args], { encoding: "utf8", maxBuffer: 2 ** 28, ...options });
}

/** Runs a program that must succeed. */
export function succeed(program, args, options = {}) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    ...options,
  });
  expect(status, `${program} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return { stdout, stderr };
}

export const pathOf = (result) => result.categories[0]?.path.join(" > ");

/** Of a TSV file without quoting. */
export function rowsOf(path) {
  const [header, ...rows] = readFileSync(path, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => line.split("\t"));
  return rows.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
}
