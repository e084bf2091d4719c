import { spawnSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { BIN } from "./paths.js";

export type Command = readonly string[];

export function isInstalled(program: string): boolean {
  return spawnSync(program, ["--help"]).error === undefined;
}

export function adtopic(...args: string[]): Command {
  return [process.execPath, BIN, ...args];
}

const CAN_PIN = isInstalled("taskset");

/** Keeps a command to the last core, helper threads such as V8's compiler included. */
export function onOneCore(command: Command): Command {
  return CAN_PIN ? ["taskset", "-c", String(availableParallelism() - 1), ...command] : command;
}

function run([program, ...args]: Command): string {
  const { status, stderr } = spawnSync(program, args, {
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${stderr}`);
  return stderr;
}

export function seconds(command: Command): number {
  const start = performance.now();
  run(command);
  return (performance.now() - start) / 1000;
}

/** Each command's median time. They take turns, so that the machine's moods fall on all alike. */
export function race<Name extends string>(
  commands: Record<Name, Command>,
  rounds: number,
): Record<Name, number> {
  const entries = Object.entries<Command>(commands);
  const times = Array.from({ length: rounds }, () => entries.map(([, command]) => seconds(command)));
  const median = (i: number): number =>
    times.map((round) => round[i]).sort((left, right) => left - right)[rounds >> 1];
  return Object.fromEntries(entries.map(([name], i) => [name, median(i)])) as Record<Name, number>;
}

const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** Runs `adtopic` once, and gives its time and its peak resident memory. */
export function timeAndMemory(...args: string[]): { seconds: number; megabytes: number } {
  const start = performance.now();
  const reports = run([process.execPath, "--import", REPORT_MEMORY, BIN, ...args]).match(/^\d+$/gm) ?? [];
  return { seconds: (performance.now() - start) / 1000, megabytes: Math.max(...reports.map(Number)) / 1024 };
}
