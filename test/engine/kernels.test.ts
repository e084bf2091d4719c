import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadAddon } from "../../lib/engine/addon.js";

/** Each kernel, fastest first, with the processor flags that it needs. */
const NEEDS = { avx512: ["avx512bw", "avx512_vnni"], avx2: ["avx2"], neon: ["asimd"], scalar: [] };

// The addon drops a kernel that fails its check at load, and the other tests run only on those that are left.
test.runIf(existsSync("/proc/cpuinfo"))("every kernel that the processor can run passes its check", () => {
  const flags = readFileSync("/proc/cpuinfo", "utf8").split(/\s+/);
  const expected = Object.keys(NEEDS).filter((kernel) => NEEDS[kernel].every((flag) => flags.includes(flag)));
  expect(loadAddon().kernels).toEqual(expected);
});
