import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { loadAddon } from "../lib/engine/addon.js";
import { buildModel, openModel } from "../lib/index.js";
import { Random } from "../lib/random.js";

export const ROOT = join(import.meta.dirname, "..");
export const SHARED = join(ROOT, "..", "shared");
export const hasShared = existsSync(join(SHARED, "data"));
export const WORKED = join(ROOT, "test", "fixtures", "worked");
export const BIN = join(ROOT, JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).bin.adtopic);

/** The TypeScript engine, and the native one with every kernel that this machine runs. */
export const ENGINES = [
  { engine: "ts" },
  ...loadAddon().kernels.map((kernel) => ({ engine: "native", kernel })),
];

/** A folder for one test file's files and models, removed when it ends. */
export function workspace() {
  const folder = mkdtempSync(join(tmpdir(), "adtopic-"));
  const opened = [];
  let count = 0;
  afterAll(() => {
    for (const model of opened) model.close();
    rmSync(folder, { recursive: true, force: true });
  });
  const space = {
    folder,
    path: (name) => join(folder, name),
    write(name, contents) {
      writeFileSync(space.path(name), contents);
      return space.path(name);
    },
    async build(options) {
      const out = space.path(`${++count}.model`);
      await buildModel({ out, ...options });
      return out;
    },
    open(path, options) {
      opened.push(openModel(path, options));
      return opened.at(-1);
    },
    model: async (options) => space.open(await space.build(options)),
  };
  return space;
}

export function run(args, options = {}) {
  return spawnSync(process.execPath, [BIN, ...args], { encoding: "utf8", maxBuffer: 2 ** 28, ...options });
}

export const pathOf = (result) => result.categories[0]?.path.join(" > ");

/** Made-up documents in a two-level tree. Siblings share some words, and all share noise. */
export function madeUpCorpus({ branches, leaves, each, seed = 1, noise = 3 }) {
  const random = new Random(seed);
  const spell = (number) => `w${number.toString(36)}`;
  const documents = [];
  for (let leaf = 0; leaf < branches * leaves; leaf++) {
    const branch = Math.floor(leaf / leaves);
    for (let i = 0; i < each; i++) {
      const words = [
        ...Array.from({ length: 1 + random.below(2) }, () => 10_000 + 3 * leaf + random.below(5)),
        ...Array.from({ length: 2 }, () => 1000 + 5 * branch + random.below(6)),
        ...Array.from({ length: noise }, () => random.below(60)),
      ];
      documents.push({
        category: `b${branch} > l${leaf}`,
        title: random.shuffle(words).map(spell).join(" "),
      });
    }
  }
  return documents;
}
