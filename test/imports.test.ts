import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { expect, test } from "vitest";

const LIB = join(import.meta.dirname, "..", "lib");

/** A folder may import those after it, and the utilities that stand in lib/ itself. */
const LAYERS = [
  "cli server index.ts",
  "api build",
  "io",
  "model",
  "evaluate match screen suggest",
  "classify associations",
  "storage encoder",
  "taxonomy text",
  "engine sparse parallel",
].flatMap((layer) => layer.split(" "));

const files = readdirSync(LIB, { recursive: true })
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.replaceAll("\\", "/"));

/** Those of types count too. */
function importsOf(file) {
  const found = readFileSync(join(LIB, file), "utf8").matchAll(/(?:from |import[( ])"(\.[^"]*)\.js"/g);
  return Array.from(found, ([, path]) => posix.join(dirname(file), `${path}.ts`));
}

const imports = new Map(files.map((file) => [file, importsOf(file)]));
const edges = files.flatMap((file) => imports.get(file).map((other) => [file, other]));
const layerOf = (file) => file.split("/")[0];

test("imports point down the layers", () => {
  const rankOf = (file) => (/\/|^index/.test(file) ? LAYERS.indexOf(layerOf(file)) : LAYERS.length);
  expect(files.filter((file) => rankOf(file) < 0)).toEqual([]);
  expect(edges.length).toBeGreaterThan(files.length);
  expect(edges.filter(([file, other]) => rankOf(other) < rankOf(file))).toEqual([]);
});

test("no file imports itself through others", () => {
  const finished = new Set();
  const cycles = [];
  function visit(file, path) {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    else if (!finished.has(file)) {
      for (const other of imports.get(file)) visit(other, [...path, file]);
      finished.add(file);
    }
  }
  for (const file of files) visit(file, []);
  expect(cycles).toEqual([]);
});

test("the command line and the server use only the public API and the writers", () => {
  const fromShells = edges.filter(([file]) => /^(cli|server)\//.test(file));
  expect(fromShells.filter(([, other]) => !/^(cli\/|server\/|io\/write\/|index\.ts)/.test(other))).toEqual(
    [],
  );
});

test("no folder has over 15 files at one level", () => {
  const countIn = (folder) => files.filter((file) => dirname(file) === folder).length;
  expect([...new Set(files.map(dirname))].filter((folder) => countIn(folder) > 15)).toEqual([]);
});
