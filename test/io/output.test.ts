import {
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { openOutput } from "../../lib/io/write/output.js";
import { newFolder } from "../helpers.js";

let folder: string;
let path: string;
beforeEach(() => {
  folder = newFolder();
  path = join(folder, "ads.csv");
  writeFileSync(path, "old", { mode: 0o600 });
});

test("refuses an input under any of its names", async () => {
  linkSync(path, join(folder, "hard"));
  symlinkSync(path, join(folder, "soft"));
  for (const name of ["ads.csv", "hard", "soft"]) {
    await expect(openOutput(join(folder, name), ["absent", path])).rejects.toThrow("which is an input");
  }
});

test("leaves the old file, and nothing else, when discarded", async () => {
  const output = await openOutput(path, []);
  await output.write("new");
  await output.discard();
  expect([readFileSync(path, "utf8"), readdirSync(folder)]).toEqual(["old", ["ads.csv"]]);
});

test("replaces the file behind a link on commit, keeping its mode", async () => {
  const link = join(folder, "link");
  symlinkSync(path, link);
  const output = await openOutput(link, []);
  await output.write("ne");
  await output.write(Buffer.from("w"));
  expect(readFileSync(path, "utf8")).toBe("old");
  await output.commit();
  await output.discard();
  expect([readFileSync(path, "utf8"), statSync(path).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual(
    ["new", 0o600, true],
  );
});

test("names a place that cannot be written", async () => {
  await expect(openOutput(join(folder, "absent", "out.csv"), [])).rejects.toThrow("no such file or folder");
  await expect(openOutput(folder, [])).rejects.toThrow("it is a folder");
});
