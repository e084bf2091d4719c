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
import { withOutput } from "../../lib/io/write/output.js";
import { newFolder } from "../helpers.js";

const writeNew = (output) => output.write("new");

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
    await expect(withOutput(join(folder, name), ["absent", path], writeNew)).rejects.toThrow(
      "which is an input",
    );
  }
});

test("leaves the old file, and nothing else, when writing fails", async () => {
  const failing = (output) => writeNew(output).then(() => Promise.reject(new Error("a bad row")));
  await expect(withOutput(path, [], failing)).rejects.toThrow("a bad row");
  expect([readFileSync(path, "utf8"), readdirSync(folder)]).toEqual(["old", ["ads.csv"]]);
});

test("replaces the file behind a link once it is whole, keeping its mode", async () => {
  const link = join(folder, "link");
  symlinkSync(path, link);
  await withOutput(link, [], async (output) => {
    await output.write("ne");
    await output.write(Buffer.from("w"));
    expect(readFileSync(path, "utf8")).toBe("old");
  });
  expect([readFileSync(path, "utf8"), statSync(path).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual(
    ["new", 0o600, true],
  );
});

test("names a place that cannot be written", async () => {
  await expect(withOutput(join(folder, "absent", "out.csv"), [], writeNew)).rejects.toThrow(
    "no such file or folder",
  );
  await expect(withOutput(folder, [], writeNew)).rejects.toThrow("it is a folder");
});
