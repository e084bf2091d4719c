import { AdtopicError } from "../errors.js";
import { openModel, WorkerPool } from "../index.js";
import { entryPoint } from "../parallel/pool.js";
import type { Answer } from "./answer.js";
import type { LargeRequest } from "./large-jobs.js";
import { MAX_QUEUED } from "./limits.js";
import { Service } from "./service.js";
import type { Failure, Opened, Sources } from "./thread.js";

/** About what the half of the index that follows the model takes. */
const INDEX_BYTES_PER_AD = 48;

/**
 * One version of the model file in service. Its own thread reads and verifies the file and indexes the
 * inventory, all in memory that the event loop then shares, and stays on for the large requests.
 */
export class Edition {
  /**
   * V8 does not count shared memory, and so would leave old editions' uncollected. This stands in for it in
   * the count. It is never touched, so it takes no memory itself.
   */
  readonly ballast: ArrayBuffer;
  private readonly running = new Set<Promise<unknown>>();

  private constructor(
    private readonly thread: WorkerPool,
    private readonly opened: Opened,
    readonly service: Service,
  ) {
    const { model, index } = opened;
    const modelBytes = typeof model.handle === "number" ? 0 : model.handle.byteLength;
    this.ballast = new ArrayBuffer(modelBytes + INDEX_BYTES_PER_AD * (index?.index.answers.length ?? 0));
  }

  static async open(sources: Sources): Promise<Edition> {
    const thread = new WorkerPool(entryPoint("server-thread"), { threads: 1, tasksPerThread: MAX_QUEUED });
    try {
      const opened: Opened | Failure = await thread.run("open", sources);
      if ("code" in opened) throw new AdtopicError(opened.code, opened.message);
      return new Edition(thread, opened, await Service.of(openModel(opened.model), opened.index));
    } catch (error) {
      await thread.close();
      throw error;
    }
  }

  run(request: LargeRequest): Promise<Answer> {
    const { buffer, length } = request.body;
    // A small body lies in Node's shared pool, which must stay here.
    const transferList = length === buffer.byteLength && length > 0 ? [buffer as ArrayBuffer] : [];
    const job = this.thread.run<Answer>("run", { opened: this.opened, request }, transferList);
    this.running.add(job);
    return job.finally(() => this.running.delete(job));
  }

  /** Frees the thread and the model, once the requests that they have taken are answered. */
  async close(): Promise<void> {
    await Promise.allSettled(this.running);
    await this.thread.close();
    this.service.model.close();
  }
}
