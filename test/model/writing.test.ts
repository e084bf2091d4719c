import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { constants } from "node:os";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { buildModel } from "../../lib/index.js";
import { BIN, newFolder } from "../helpers.js";
import { smallBuild } from "./small-models.js";

const OLD = "the old model";
const BUILD = [BIN, ..."build --docs docs.csv --method centroid --out my.model".split(" ")];

function folderWithOldModel() {
  const folder = newFolder();
  writeFileSync(join(folder, "my.model"), OLD);
  writeFileSync(join(folder, "docs.csv"), "category,title\nCats,kitten litter\nCars,used sedan\n");
  return folder;
}

function expectUntouched(folder) {
  expect(readdirSync(folder).sort()).toEqual(["docs.csv", "my.model"]);
  expect(readFileSync(join(folder, "my.model"), "utf8")).toBe(OLD);
}

describe.skipIf(process.platform === "win32")("a build leaves the old model and no stray file", () => {
  test.each([
    ["SIGINT", "open"],
    ["SIGINT", "writeFile"],
    ["SIGTERM", "writeFile"],
    ["SIGTERM", "sync"],
  ])("on %s after the draft's %s", (SIGNAL, STEP) => {
    const cwd = folderWithOldModel();
    const args = ["--require", join(import.meta.dirname, "interrupt.cjs"), ...BUILD];
    const { status } = spawnSync(process.execPath, args, { cwd, env: { ...process.env, SIGNAL, STEP } });
    expect(status).toBe(128 + constants.signals[SIGNAL]);
    expectUntouched(cwd);
  });

  test("when the disk takes no more", () => {
    const cwd = folderWithOldModel();
    const args = ["-c", 'ulimit -f 1 && exec "$@"', "sh", process.execPath, ...BUILD];
    const { status, stderr } = spawnSync("sh", args, { cwd, encoding: "utf8" });
    expect(stderr).toMatch(/^adtopic: cannot write my\.model: .*too large/m);
    expect(status).toBe(1);
    expectUntouched(cwd);
  });
});

test("the whole model is on the disk before it takes the old one's name", async () => {
  const folder = folderWithOldModel();
  const path = join(folder, "my.model");
  const handle = await open(path);
  await handle.close();
  const seen = [];
  const spy = vi.spyOn(Object.getPrototypeOf(handle), "sync").mockImplementation(async function () {
    seen.push({ size: (await this.stat()).size, model: readFileSync(path, "utf8") });
  });
  const { bytes } = await buildModel(smallBuild("centroid", path)).finally(() => spy.mockRestore());
  expect(seen).toEqual([{ size: bytes, model: OLD }]);
});
