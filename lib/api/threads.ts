import { availableParallelism } from "node:os";
import type { Piscina } from "piscina";
import type { ResolvedOptions } from "../classify/options.js";
import type { Answers, Explanation } from "../classify/predictions.js";
import type { AdBatch } from "../io/read/ads.js";
import type { LoadedModel } from "../model/loaded-model.js";
import { compiledModule } from "../parallel/pool.js";

export interface Classified {
  readonly answers: Answers;
  readonly explanations?: (Explanation | undefined)[];
}

/** Tasks wait at their thread, so that it stays busy while the main one is. */
export const TASKS_PER_THREAD = 3;

/** Worker threads that share one open model. Idle ones do not keep the process alive. */
export class ModelThreads {
  private readonly pool: Promise<Piscina>;

  constructor(
    private readonly model: LoadedModel,
    readonly count: number = availableParallelism(),
  ) {
    const workerData = model.share();
    this.pool = import("piscina").then(({ Piscina }) => {
      const pool = new Piscina({
        workerData,
        minThreads: count,
        maxThreads: count,
        concurrentTasksPerWorker: TASKS_PER_THREAD,
        recordTiming: false,
      });
      // A thread that fails also fails its tasks, which is where it is reported.
      return pool.on("error", () => {});
    });
  }

  /** Calls an export of a module under dist/. There, `threadModel()` gives the model. */
  async run<Output>(module: string, name: string, input: unknown): Promise<Output> {
    try {
      return await (await this.pool).run(input, { filename: compiledModule(module), name });
    } finally {
      this.model.checkOpen();
    }
  }

  /** Classifies batches in order, taking no more of them ahead than keeps the threads busy. */
  async *classify(
    batches: Iterable<AdBatch>,
    options: ResolvedOptions,
  ): AsyncGenerator<Classified & { batch: AdBatch }> {
    const pending: Promise<Classified & { batch: AdBatch }>[] = [];
    for (const batch of batches) {
      const task = this.run<Classified>("api/thread.js", "classify", { texts: batch.texts, options }).then(
        (done) => ({ ...done, batch }),
      );
      // It is awaited in its turn, which may never come if an earlier one fails.
      task.catch(() => {});
      pending.push(task);
      if (pending.length >= TASKS_PER_THREAD * this.count) yield await (pending.shift() as typeof task);
    }
    for (const task of pending) yield await task;
  }

  close(): void {
    this.pool.then((pool) => pool.destroy()).catch(() => {});
  }
}
