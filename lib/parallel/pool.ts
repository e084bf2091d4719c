import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { TransferListItem } from "node:worker_threads";
import type { Piscina } from "piscina";
import { AdtopicError } from "../errors.js";
import { PACKAGE_ROOT } from "../package-root.js";

export interface PoolOptions {
  readonly threads: number;
  /** How many tasks a thread takes at once. The others wait their turn. Default 1. */
  readonly tasksPerThread?: number;
  /** Ends a thread that has been idle this long. By default threads stay until `close`. */
  readonly idleMs?: number;
  /** Cloned into each thread, as Piscina's `workerData`. */
  readonly workerData?: unknown;
}

/** One for each core. Deno visits every element of the typed arrays that a thread receives, so there one is faster. */
export function defaultThreads(): number {
  return "Deno" in globalThis ? 1 : availableParallelism();
}

/** The path of one of the threads' entry points, which scripts/bundle.js lists. */
export function entryPoint(name: string): string {
  return join(PACKAGE_ROOT, "dist", "bundle", "threads", `${name}.cjs`);
}

/** Worker threads that run the exports of one module. They start with the first task, and idle ones let the process end. */
export class WorkerPool {
  private pool?: Promise<Piscina>;

  constructor(
    private readonly filename: string,
    private readonly options: PoolOptions,
  ) {}

  /** Calls the export `name`. A task that throws, or whose thread dies or cannot start, gives `WORKER_FAILED`. */
  async run<Output>(name: string, input: unknown, transferList: TransferListItem[] = []): Promise<Output> {
    this.pool ??= this.start();
    const pool = await this.pool;
    try {
      return await pool.run(input, { filename: this.filename, name, transferList });
    } catch (cause) {
      const [reason] = String((cause as Error).message).split("\n");
      throw new AdtopicError("WORKER_FAILED", `a worker thread failed: ${reason}`, { cause });
    }
  }

  /** Ends the threads at once. Their tasks fail. */
  async close(): Promise<void> {
    await this.pool?.then(
      (pool) => pool.destroy(),
      () => {},
    );
  }

  private async start(): Promise<Piscina> {
    const { Piscina } = await import("piscina");
    const { threads, tasksPerThread = 1, idleMs, workerData } = this.options;
    const pool = new Piscina({
      workerData,
      minThreads: idleMs === undefined ? threads : 0,
      maxThreads: threads,
      idleTimeout: idleMs ?? 0,
      concurrentTasksPerWorker: tasksPerThread,
      // A thread that waited on Atomics would not finish its asynchronous tasks.
      atomics: "disabled",
      recordTiming: false,
    });
    // A thread that fails also fails its tasks, which is where `run` reports it.
    return pool.on("error", () => {});
  }
}
