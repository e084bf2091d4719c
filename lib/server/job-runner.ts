import { join } from "node:path";
import { AdtopicError, packageInfo, WorkerPool } from "../index.js";
import { ABANDONED, HttpError } from "./errors.js";
import { MAX_QUEUED, MAX_THOROUGH_ADS } from "./limits.js";
import type { Output } from "./service.js";
import type { Job, JobFailure, OpenFailure, RunningJob, Shared, Sources, Thoroughness } from "./thread.js";

const THREAD = join(packageInfo().root, "dist/bundle/threads/server-thread.cjs");
/** How long an abandoned job has to stop by itself. Ending its thread makes the next job wait for a new one. */
const PATIENCE_MS = 500;

const createPool = (tasksPerThread: number) => new WorkerPool(THREAD, { threads: 1, tasksPerThread });

/**
 * The event loop's side of a version's thread. An abandoned job stops at its next turn. One that takes no turns,
 * such as a single huge text, is stopped by replacing the thread, provided that no other job is still wanted.
 */
export class JobRunner {
  private pool: WorkerPool;
  /** Each task under way, and the signal that its request is abandoned. */
  private readonly running = new Map<Promise<unknown>, AbortSignal>();
  private ended?: Promise<void>;
  private readonly endThread = () => (this.ended ??= this.pool.close());

  /** `stopped` ends the thread at once. */
  constructor(
    private readonly stopped: AbortSignal,
    private readonly thoroughness: Thoroughness,
  ) {
    this.pool = createPool(MAX_QUEUED + (thoroughness.thorough ? MAX_THOROUGH_ADS : 0));
    stopped.addEventListener("abort", this.endThread);
  }

  async open(sources: Sources): Promise<Shared> {
    const result = await this.pool.run<Shared | OpenFailure>("open", sources);
    if ("code" in result) throw new AdtopicError(result.code, result.message);
    return result;
  }

  async run(job: Job & Shared, abandonment: AbortSignal): Promise<Output> {
    if (abandonment.aborted) throw ABANDONED;
    const { buffer, length } = job.bytes;
    // A small body is a slice of Node's buffer pool, which must not be transferred.
    const transferList = length === buffer.byteLength && length > 0 ? [buffer as ArrayBuffer] : [];
    const input: RunningJob = {
      ...job,
      ...this.thoroughness,
      abandoned: new Int32Array(new SharedArrayBuffer(4)),
    };
    const task = this.pool.run<Output | JobFailure>("run", input, transferList);
    let timer: NodeJS.Timeout | undefined;
    const abandon = (): void => {
      Atomics.store(input.abandoned, 0, 1);
      // A thorough job takes long turns, and a new thread would have to load the encoder again.
      if (!this.thoroughness.thorough) timer = setTimeout(() => this.replaceUnwantedThread(), PATIENCE_MS);
    };
    this.running.set(task, abandonment);
    abandonment.addEventListener("abort", abandon);
    try {
      const result = await task;
      if ("code" in result) throw new HttpError(result.status, result.code, result.message);
      return result;
    } catch (error) {
      throw abandonment.aborted || this.stopped.aborted ? ABANDONED : error;
    } finally {
      clearTimeout(timer);
      abandonment.removeEventListener("abort", abandon);
      this.running.delete(task);
    }
  }

  /** Ends the thread once its jobs have finished. */
  async close(): Promise<void> {
    await Promise.allSettled(this.running.keys());
    if (this.thoroughness.thorough && !this.ended) await this.pool.run("close", null).catch(() => {});
    this.stopped.removeEventListener("abort", this.endThread);
    await this.endThread();
  }

  private replaceUnwantedThread(): void {
    if (this.ended || [...this.running.values()].some(({ aborted }) => !aborted)) return;
    this.pool.close();
    this.pool = createPool(MAX_QUEUED);
  }
}
