// Makes the binaries that ship, in prebuilds/: this machine's, and on x64 Linux arm64's too, given the cross
// compiler. Each is built in a copy of the sources, which leaves the developer's own build as it is.
import { spawnSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import prebuildify from "prebuildify";
import { OWN_BINARY, useLocalHeaders } from "./steps.js";

const ARM64_TOOLS = "aarch64-linux-gnu-";

const canRun = (program) => spawnSync(program, ["--version"]).status === 0;

async function prebuild(arch, toolPrefix = "") {
  const cwd = join("build", "prebuild", arch);
  rmSync(cwd, { recursive: true, force: true });
  for (const source of ["binding.gyp", "native"]) cpSync(source, join(cwd, source), { recursive: true });
  if (toolPrefix) Object.assign(process.env, { CC: `${toolPrefix}gcc`, CXX: `${toolPrefix}g++` });
  await promisify(prebuildify)({
    name: "adtopic",
    cwd,
    out: resolve(),
    arch,
    napi: true,
    targets: [process.versions.node],
    tagLibc: process.platform === "linux",
    strip: true,
    stripBin: `${toolPrefix}strip`,
    quiet: !process.env.CI,
  });
}

// It is not tagged with its C library, so it must not reach other machines.
rmSync(OWN_BINARY, { force: true });
useLocalHeaders();
process.env.JOBS ??= "max";
await prebuild(process.arch);
if (process.platform === "linux" && process.arch === "x64" && canRun(`${ARM64_TOOLS}g++`))
  await prebuild("arm64", ARM64_TOOLS);
