// What can be checked of other runtimes without them. install.slow.ts runs the real ones.
import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import nodeGypBuild from "node-gyp-build";
import { subset } from "semver";
import { expect, test } from "vitest";
import { ROOT, succeed } from "../helpers.js";

const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");
const { engines, dependencies, peerDependencies } = JSON.parse(read("package.json"));

test("every package that is installed with adtopic allows every Node that adtopic does", () => {
  const stricter = Object.entries(JSON.parse(read("package-lock.json")).packages)
    .filter(([, entry]) => !entry.dev && !subset(engines.node, entry.engines?.node ?? "*"))
    .map(([folder]) => folder);
  expect(stricter).toEqual([]);
});

test("the bundles load only packages that ship or are installed, and none is an ES module", () => {
  const loads = /\b(?:require|requireDependency\)?)\("([^."][^"]*)"\)/g;
  const names = readdirSync(join(ROOT, "dist/bundle"), { recursive: true })
    .filter((file) => /^(cli|library|threads).*\.cjs$/.test(file))
    .flatMap((file) => Array.from(read("dist/bundle", file).matchAll(loads), ([, name]) => name))
    .filter((name) => !isBuiltin(name));
  expect(names).toEqual(expect.arrayContaining(["fastify", "papaparse"]));
  const program = `for (const name of ${JSON.stringify([...new Set(names)])}) require(name)`;
  succeed(process.execPath, ["--no-experimental-require-module", "-e", program], { cwd: ROOT });
  expect(
    names.filter((name) => !name.startsWith("#") && !(name in { ...dependencies, ...peerDependencies })),
  ).toEqual([]);
});

test("the addon names no function of libuv, which Bun and Deno lack in part", () => {
  expect(readFileSync(nodeGypBuild.path(ROOT), "latin1").match(/\0_?uv_\w+/g)).toBeNull();
});
