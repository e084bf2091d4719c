// node test/fuzz/run.js model|addon [--seconds N] [--seed N] [--cases N]
// The cases run in a process of their own, so that a crash or a hang still tells its seed.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Dice } from "./dice.js";

const HUNG_AFTER_MS = 60_000;
const MAX_CPU_MS = 2000;
const MAX_BYTES = 2 ** 31;

const text = { type: "string" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: text, seed: text, cases: text, folder: text },
});

const progressFile = (folder) => join(folder, "progress");

async function runCases({ folder, seconds = Infinity, cases = Infinity, seed = Date.now() % 2 ** 30 }) {
  const runCase = await (await import(`./${positionals[0]}.js`)).prepare(folder);
  const deadline = Date.now() + 1000 * seconds;
  const faults = new Set();
  const totals = { cases: 0, accepted: 0 };
  for (let next = Number(seed); totals.cases < cases && Date.now() < deadline; next++, totals.cases++) {
    let label = "";
    const before = process.cpuUsage();
    try {
      totals.accepted += await runCase(new Dice(next), (changes) => {
        label = `seed ${next} (${changes})`;
        writeFileSync(progressFile(folder), label);
      });
      if (process.cpuUsage(before).user > 1000 * MAX_CPU_MS) throw new Error("it took too long");
    } catch (error) {
      const fault = error.stack.split("\n").slice(0, 4).join("\n");
      if (!faults.has(fault)) console.error(`${label}: ${fault}`);
      faults.add(fault);
    }
    if (process.memoryUsage.rss() > MAX_BYTES) throw new Error("it took too much memory");
    // Lets finalizers run.
    await new Promise(setImmediate);
  }
  console.log(JSON.stringify({ ...totals, faults: faults.size }));
  process.exitCode = Math.sign(faults.size);
}

async function supervise() {
  const folder = mkdtempSync(join(tmpdir(), "adtopic-fuzz-"));
  writeFileSync(progressFile(folder), "setting up");
  const progress = () => readFileSync(progressFile(folder), "utf8");
  const child = fork(import.meta.filename, [...process.argv.slice(2), "--folder", folder]);
  let seen;
  const watch = setInterval(() => {
    const now = progress();
    if (now !== "" && now === seen) child.kill("SIGKILL");
    seen = now;
  }, HUNG_AFTER_MS);
  const [status, signal] = await once(child, "exit");
  clearInterval(watch);
  if (status !== 0)
    console.error(`${signal === "SIGKILL" ? "hung" : (signal ?? "failed")}; last case: ${progress()}`);
  rmSync(folder, { recursive: true });
  process.exitCode = status ?? 1;
}

await (values.folder ? runCases(values) : supervise());
