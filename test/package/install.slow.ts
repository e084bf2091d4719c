// Packs the working tree and installs it for real, so it needs the npm registry.
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../lib/package-root.js";
import { newFolder, succeed } from "../helpers.js";

const SLOW = 900_000;
const which = (program) =>
  spawnSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).stdout.trim();

/** A user's environment: without what npm adds for this package's scripts. */
const USUAL = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local)/.test(name)),
);

function withoutCompiler() {
  const PATH = newFolder();
  for (const program of ["node", "npm", "sh"]) symlinkSync(which(program), join(PATH, program));
  return { ...USUAL, PATH };
}

function install(source, env) {
  const cwd = newFolder();
  writeFileSync(join(cwd, "package.json"), "{}");
  succeed("npm", ["install", "--prefer-offline", source], { cwd, env });
  const adtopic = (...args) => succeed(join(cwd, "node_modules/.bin/adtopic"), args, { cwd, env });
  const { stdout, stderr } = adtopic("classify", "--text", "Beach resort hotel");
  expect(JSON.parse(stdout).categories[0].path[0]).toBe("Travel");
  const files = readdirSync(join(cwd, "node_modules/adtopic"), { recursive: true });
  return { engine: JSON.parse(adtopic("info").stdout).engine, stderr, files, adtopic, cwd };
}

describe("the tarball", { timeout: SLOW }, () => {
  let tarball = "";
  let withoutBinaries = "";

  beforeAll(() => {
    const cwd = newFolder();
    const { stdout } = succeed("npm", ["pack", "--pack-destination", cwd], { cwd: PACKAGE_ROOT });
    tarball = join(cwd, stdout.trim().split("\n").at(-1));
    succeed("tar", ["-xzf", tarball], { cwd });
    rmSync(join(cwd, "package/prebuilds"), { recursive: true });
    withoutBinaries = join(cwd, "bare.tgz");
    succeed("tar", ["-czf", withoutBinaries, "package"], { cwd });
  }, SLOW);

  test("is at most 40 MB", () => {
    expect(statSync(tarball).size).toBeLessThanOrEqual(40e6);
  });

  test.runIf(which("aarch64-linux-gnu-g++"))("has binaries for x64 and arm64, tagged by libc", () => {
    const { stdout } = succeed("tar", ["-tzf", tarball]);
    expect(stdout).toContain("prebuilds/linux-x64/adtopic.glibc.node");
    expect(stdout).toContain("prebuilds/linux-arm64/adtopic.glibc.node");
  });

  test("runs on the native engine with no compiler, and builds a model", () => {
    const { engine, stderr, adtopic, cwd } = install(tarball, withoutCompiler());
    expect({ engine, stderr }).toEqual({ engine: "native", stderr: "" });
    writeFileSync(join(cwd, "docs.csv"), "category,title\nCats,kitten litter\nCars,used sedan\n");
    adtopic("build", "--docs", "docs.csv", "--out", "own.model");
    expect(adtopic("classify", "--model", "own.model", "--text", "kitten").stdout).toContain("Cats");
  });

  test("compiles when it has no binary that fits", () => {
    const { engine, files } = install(withoutBinaries, USUAL);
    expect(engine).toBe("native");
    expect(files).toContain("build/Release/adtopic.node");
  });

  test("runs on the TypeScript engine with neither a binary nor a compiler, and says so once", () => {
    const { engine, stderr } = install(withoutBinaries, withoutCompiler());
    expect(engine).toBe("ts");
    expect(stderr).toMatch(/^adtopic: using the slower TypeScript engine[^\n]*\n$/);
  });
});

test("the last commit installs from a git URL, and runs on the native engine", { timeout: SLOW }, () => {
  const repository = join(newFolder(), "adtopic.git");
  succeed("git", ["init", "--quiet", "--bare", "--initial-branch", "main", repository]);
  succeed("git", ["fetch", "--quiet", "--update-shallow", PACKAGE_ROOT, "HEAD:main"], { cwd: repository });
  expect(install(`git+${pathToFileURL(repository)}`, USUAL)).toMatchObject({ engine: "native", stderr: "" });
});
