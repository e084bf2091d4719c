// What installing and building have in common. It ships, so it uses no development dependency.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** Where `prepare` leaves a copy of the addon, unless there are binaries for this platform already. */
export const OWN_BINARY = join("prebuilds", `${process.platform}-${process.arch}`, "own.node");

/** Where Node was installed with its headers, as it is everywhere but on Windows, nothing need be downloaded. */
export function useLocalHeaders() {
  const prefix = dirname(dirname(process.execPath));
  if (existsSync(join(prefix, "include", "node", "node_api.h"))) process.env.npm_config_nodedir ??= prefix;
}

/** Runs a shell command. What it prints goes to standard error, as `npm pack` has standard output. */
export async function run(command, { quiet = false } = {}) {
  const [status] = await once(
    spawn(command, { shell: true, stdio: quiet ? "ignore" : ["ignore", 2, 2] }),
    "exit",
  );
  if (status !== 0) throw new Error(`"${command}" failed`);
}

/** Compiles what has changed into build/Release. */
export function compileAddon() {
  useLocalHeaders();
  return run("node-gyp configure build --jobs max --silent");
}

export function reportNoAddon() {
  console.error("adtopic: the native addon did not compile, so the slower TypeScript engine will be used");
}
