import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";

const LIB = join(import.meta.dirname, "..", "lib");

/** A folder may import those after it, and the utilities that stand in lib/ itself. */
const FOLDERS = [
  "cli server bulk make",
  "api",
  "formats",
  "starter evaluate match suggest",
  "classify associations",
  "model",
  "taxonomy text",
  "engine",
].flatMap((layer) => layer.split(" "));

const rankOf = (file) => (file.includes(sep) ? FOLDERS.indexOf(file.split(sep)[0]) : FOLDERS.length);

function importsOf(file) {
  const found = readFileSync(join(LIB, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]*)"/g);
  return Array.from(found, ([, path]) => relative(LIB, join(LIB, dirname(file), path)));
}

test("imports point one way, those of types too", () => {
  const files = readdirSync(LIB, { recursive: true }).filter(
    (file) => file.endsWith(".ts") && file !== "index.ts",
  );
  expect(files.filter((file) => rankOf(file) < 0)).toEqual([]);
  expect(files.flatMap(importsOf).length).toBeGreaterThan(files.length);
  const upward = files.flatMap((file) =>
    importsOf(file)
      .filter((other) => rankOf(other) < rankOf(file))
      .map((other) => `${file} imports ${other}`),
  );
  expect(upward).toEqual([]);
});
