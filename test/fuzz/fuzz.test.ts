// The first cases of each fuzzer. `npm run fuzz` runs them for long.
import { join } from "node:path";
import { expect, test } from "vitest";
import { succeed } from "../helpers.js";

const CASES = 1000;

test.each(["model", "addon"])("fuzzing the %s finds nothing", { timeout: 600_000 }, (target) => {
  const args = [join(import.meta.dirname, "run.js"), target, "--seed", "1", "--cases", `${CASES}`];
  const { cases, accepted, faults } = JSON.parse(succeed(process.execPath, args).stdout);
  expect({ cases, faults }).toEqual({ cases: CASES, faults: 0 });
  // Many get past the checks, to the code behind them, and many do not.
  expect(accepted).toBeGreaterThan(0.1 * CASES);
  expect(accepted).toBeLessThan(0.9 * CASES);
});
