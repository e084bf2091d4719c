import { isMainThread } from "node:worker_threads";
import { AdtopicError } from "../errors.js";
import { type Addon, loadAddon } from "./addon.js";
import type { Engine, EngineName } from "./engine.js";
import { createNativeEngine } from "./native-engine.js";
import { tsEngine } from "./ts/engine.js";

export interface EngineOptions {
  /** By default the native engine, or the TypeScript one when the addon cannot load. */
  readonly engine?: EngineName;
  /** The native engine's instruction set: `avx512`, `avx2`, `neon` or `scalar`. By default the fastest. */
  readonly kernel?: string;
}

let hasWarned = false;

export function chooseEngine({ engine, kernel }: EngineOptions = {}): Engine {
  if (engine === "ts") return tsEngine;
  let addon: Addon;
  try {
    addon = loadAddon();
  } catch (cause) {
    const reason = (cause as Error).message.split("\n")[0].trim();
    const problem = `the native addon cannot load (${reason}); install a C++ compiler and run "npm explore adtopic -- npm run install"`;
    if (engine === "native") throw new AdtopicError("NATIVE_UNAVAILABLE", problem, { cause });
    if (isMainThread && !hasWarned)
      console.error(`adtopic: using the slower TypeScript engine, as ${problem}`);
    hasWarned = true;
    return tsEngine;
  }
  if (kernel !== undefined && !addon.kernels.includes(kernel)) {
    const rule = `one of ${addon.kernels.join(", ")} here`;
    throw new AdtopicError("INVALID_OPTION", `kernel must be ${rule}, not ${kernel}`);
  }
  return createNativeEngine(addon, kernel ?? addon.kernels[0]);
}

/** The options that choose the same engine on another thread. */
export function optionsOf({ name, kernel }: Engine): EngineOptions {
  return { engine: name, kernel };
}
