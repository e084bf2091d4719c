import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../lib/package-root.js";
import { newFolder, succeed } from "../helpers.js";

const COMPILER = "aarch64-linux-gnu-g++";
const EMULATOR = "qemu-aarch64";
const NEEDS_NODE = ["binding.cc", "mapped_file.cc"];

const hasTools = [COMPILER, EMULATOR].every((tool) => spawnSync(tool, ["--version"]).status === 0);

test.runIf(hasTools)("the NEON kernels find what the scalar ones find", { timeout: 600_000 }, () => {
  const program = join(newFolder(), "compare-kernels");
  const sources = readdirSync(join(PACKAGE_ROOT, "native"), { recursive: true })
    .filter((file) => file.endsWith(".cc") && !NEEDS_NODE.includes(file))
    .map((file) => `native/${file}`);
  const flags = "-std=c++20 -O3 -ffp-contract=off -Wall -Wextra -Werror -static -I native".split(" ");
  succeed(
    COMPILER,
    [...flags, ...sources, "test/fuzz/searcher.cc", "test/native/compare_kernels.cc", "-o", program],
    { cwd: PACKAGE_ROOT },
  );
  // The oldest arm64 processor, so that no later instruction slips in.
  const [first, second, hits] = succeed(EMULATOR, ["-cpu", "cortex-a53", program, "2000"]).stdout.split(" ");
  expect([first, second]).toEqual(["neon", "scalar"]);
  expect(Number(hits)).toBeGreaterThan(10_000);
});
