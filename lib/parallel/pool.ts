import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Piscina } from "piscina";
import { PACKAGE_ROOT } from "../package-root.js";

/** A function that worker threads can run too. `module` is the file that exports it, under dist/. */
export interface Task<Input, Output> {
  readonly module: string;
  readonly run: (input: Input) => Output;
}

/** The items from `from` up to `to`. */
export interface Slice {
  readonly from: number;
  readonly to: number;
}

/** Defined by scripts/bundle.js. */
declare const IS_BUNDLED: true | undefined;

/** The file that a thread loads for a module, which must be named in a string literal for the bundler to find. */
export function compiledModule(module: string): string {
  if (typeof IS_BUNDLED === "undefined") return join(PACKAGE_ROOT, "dist", module);
  return join(PACKAGE_ROOT, "dist", "bundle", "threads", module.replace(/js$/, "cjs"));
}

/** An idle thread never collects its garbage, and would keep the last task's shared arrays alive. */
const IDLE_MS = 700;

/** Threads for building. They start when first needed; large arrays in an input should be shared ones. */
export class Workers {
  private pool?: Promise<Piscina>;

  /** With one thread, tasks run on the calling one. */
  constructor(readonly threads: number = availableParallelism()) {}

  /**
   * Runs a task over `count` items in slices, and gives the slices' outputs in order. What a task makes of an
   * item must not depend on the slice that it falls in.
   */
  async overSlices<Input, Output>(
    task: Task<Input & Slice, Output>,
    input: Input,
    count: number,
    onProgress?: (done: number) => void,
  ): Promise<Output[]> {
    const slices = Math.max(1, Math.min(count, 8 * this.threads));
    const bound = (slice: number): number => Math.floor((count * slice) / slices);
    let done = 0;
    const runSlice = async (slice: number): Promise<Output> => {
      const output = await this.run(task, { ...input, from: bound(slice), to: bound(slice + 1) });
      onProgress?.(++done / slices);
      return output;
    };
    return Promise.all(Array.from({ length: slices }, (_, slice) => runSlice(slice)));
  }

  async run<Input, Output>({ module, run }: Task<Input, Output>, input: Input): Promise<Output> {
    if (this.threads === 1) {
      // A turn of the event loop lets signals and progress through.
      await new Promise(setImmediate);
      return run(input);
    }
    this.pool ??= import("piscina").then(
      ({ Piscina }) => new Piscina({ minThreads: 0, maxThreads: this.threads, idleTimeout: IDLE_MS }),
    );
    return (await this.pool).run(input, { filename: compiledModule(module), name: run.name });
  }

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }
}
