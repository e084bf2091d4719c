import { setImmediate } from "node:timers/promises";
import { range } from "../arrays.js";
import { defaultThreads, entryPoint, WorkerPool } from "./pool.js";

/** The items from `from` up to `to`. */
export interface Slice {
  readonly from: number;
  readonly to: number;
}

/** An idle thread never collects its garbage, and would keep the last task's shared arrays alive. */
const IDLE_MS = 700;
const SLICES_PER_THREAD = 8;

/** The threads of a build. A task is a function that build/worker.ts exports; its large arrays should be shared ones. */
export class Workers {
  private readonly pool: WorkerPool;

  /** With one thread, tasks run on the calling one. */
  constructor(readonly threads: number = defaultThreads()) {
    this.pool = new WorkerPool(entryPoint("build"), { threads, idleMs: IDLE_MS });
  }

  async run<Input, Output>(task: (input: Input) => Output, input: Input): Promise<Output> {
    if (this.threads > 1) return this.pool.run(task.name, input);
    // A turn of the event loop lets signals and progress through.
    await setImmediate();
    return task(input);
  }

  /**
   * Runs a task over `count` items in slices, and gives the slices' outputs in order. What a task makes of an
   * item must not depend on the slice that it falls in.
   */
  overSlices<Input, Output>(
    task: (input: Input & Slice) => Output,
    input: Input,
    count: number,
    onProgress?: (done: number) => void,
  ): Promise<Output[]> {
    const slices = Math.max(1, Math.min(count, SLICES_PER_THREAD * this.threads));
    const bound = (slice: number): number => Math.floor((count * slice) / slices);
    let done = 0;
    return Promise.all(
      range(slices).map(async (slice) => {
        const output = await this.run(task, { ...input, from: bound(slice), to: bound(slice + 1) });
        onProgress?.(++done / slices);
        return output;
      }),
    );
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
