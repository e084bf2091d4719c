// Results are the same on any number of threads, so they cannot show that the threads work. These tests run a
// copy of the package whose threads' entry points are missing, or note each task that they are given.
import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join, relative } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { WorkerPool } from "../../lib/index.js";
import { SHOP } from "../corpora.js";
import { BIN, built, newFolder, ROOT, scratch } from "../helpers.js";

const tsv = (documents) =>
  `category\ttitle\n${documents.map(({ category, title }) => `${category}\t${title}\n`).join("")}`;
const small = scratch("small.tsv", tsv(SHOP));
const large = scratch("large.tsv", tsv(Array(30_000).fill(SHOP).flat()));
// Just past the size at which threads start, so the calling thread is done before they are up.
const justOver = scratch("just-over.txt", "wireless mouse and scroll wheel\n".repeat(2 ** 16 + 10));

let model;
beforeAll(async () => {
  model = await built({ docs: SHOP });
});

const JOBS = {
  classify: () => ["classify", large, "--model", model, "--out", scratch("out.tsv")],
  eval: () => ["eval", large, "--model", model],
  build: () => ["build", "--docs", small, "--no-vectors", "--out", scratch("out.model")],
};

/** Runs the command of a copy in which `change` has been applied to each entry point. */
function runChanged(args, change) {
  const copy = newFolder();
  for (const path of ["package.json", "dist/bundle"])
    cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  for (const path of ["node_modules", "build", "assets"])
    symlinkSync(join(ROOT, path), join(copy, path), "junction");
  const threads = join(copy, "dist/bundle/threads");
  for (const name of ["model.cjs", "build.cjs"]) change(join(threads, name));
  return spawnSync(process.execPath, [join(copy, relative(ROOT, BIN)), ...args, "--threads", "3"], {
    encoding: "utf8",
  });
}

describe.each(Object.keys(JOBS))("%s --threads 3", (job) => {
  test("gives its workers a share of the work", () => {
    const log = scratch("tasks.log", "");
    const { status } = runChanged(JOBS[job](), (entry) => {
      renameSync(entry, `${entry}.real.cjs`);
      writeFileSync(
        entry,
        `module.exports = Object.fromEntries(Object.entries(require(__filename + ".real.cjs")).map(([name, task]) =>
          [name, (input) => { require("node:fs").appendFileSync(${JSON.stringify(log)}, name + "\\n"); return task(input); }]));`,
      );
    });
    expect(status).toBe(0);
    expect(
      readFileSync(log, "utf8")
        .split("\n")
        .filter((name) => name && name !== "ready").length,
    ).toBeGreaterThan(3);
  });

  test("fails, and writes nothing, if a worker cannot start", () => {
    const args = JOBS[job]();
    expect(runChanged(args, rmSync)).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(/^adtopic: a worker thread failed: .*\n$/m),
    });
    if (args.includes("--out")) expect(existsSync(args.at(-1))).toBe(false);
  });
});

test("a worker that cannot start is reported even when the input ends first", () => {
  const out = join(newFolder(), "out.tsv");
  expect(runChanged(["classify", justOver, "--model", model, "--out", out], rmSync).status).toBe(1);
  expect(readdirSync(join(out, ".."))).toEqual([]);
});

test("a pool reports a thread that dies, and goes on with another", async () => {
  const file = scratch("tasks.cjs", "exports.die = () => process.exit(3); exports.double = (n) => 2 * n;");
  const pool = new WorkerPool(file, { threads: 1 });
  await expect(pool.run("die", null)).rejects.toMatchObject({ code: "WORKER_FAILED" });
  expect(await pool.run("double", 21)).toBe(42);
  await pool.close();
});
