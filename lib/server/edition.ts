import { Piscina } from "piscina";
import { LoadedModel } from "../api/loaded-model.js";
import { AdtopicError } from "../errors.js";
import { compiledModule } from "../workers.js";
import type { Answer } from "./answer.js";
import type { LargeRequest } from "./large-jobs.js";
import { MOST_QUEUED } from "./limits.js";
import { Service } from "./service.js";
import type { Failure, Opened, Sources } from "./thread.js";

/**
 * One version of the model file in service. Its own thread reads and verifies the file and indexes the
 * inventory, all in memory that the event loop then shares, and stays on for the large requests.
 */
export class Edition {
  readonly service: Service;
  private readonly running = new Set<Promise<unknown>>();

  private constructor(
    private readonly thread: Piscina,
    private readonly opened: Opened,
  ) {
    this.service = new Service(LoadedModel.join(opened.model), opened.index);
  }

  static async open(sources: Sources): Promise<Edition> {
    const thread = new Piscina({
      filename: compiledModule("server/thread.js"),
      minThreads: 1,
      maxThreads: 1,
      concurrentTasksPerWorker: MOST_QUEUED,
      atomics: "disabled",
      recordTiming: false,
    });
    // A thread that fails also fails its tasks, which is where it is reported.
    thread.on("error", () => {});
    try {
      const opened: Opened | Failure = await thread.run(sources, { name: "open" });
      if ("code" in opened) throw new AdtopicError(opened.code, opened.message);
      return new Edition(thread, opened);
    } catch (error) {
      await thread.destroy();
      throw error;
    }
  }

  run(request: LargeRequest): Promise<Answer> {
    const { buffer, length } = request.body;
    // A small body lies in Node's shared pool, which must stay here.
    const transferList = length === buffer.byteLength && length > 0 ? [buffer as ArrayBuffer] : [];
    const job = this.thread.run({ opened: this.opened, request }, { name: "run", transferList });
    this.running.add(job);
    return job.finally(() => this.running.delete(job));
  }

  /** Frees the thread and the model, once the requests that they have taken are answered. */
  async close(): Promise<void> {
    await Promise.allSettled(this.running);
    await this.thread.destroy();
    this.service.loaded.close();
  }
}
