import { availableParallelism } from "node:os";
import type { AdBatch } from "../io/read/ads.js";
import type { Output } from "../io/write/output.js";
import type { LoadedModel } from "../model/loaded-model.js";
import { packTexts } from "../text/text-batch.js";
import type { BatchTask } from "./bulk-thread.js";
import { Job, type JobOptions } from "./job.js";
import { ModelThreads, TASKS_PER_THREAD } from "./threads.js";

export interface BulkOptions extends JobOptions {
  /** Counting this one. By default, one for each core once the input proves large. */
  readonly threads?: number;
  readonly onProgress?: (rows: number) => void;
}

/** Shorter inputs end before a thread has started. */
const MIN_BYTES_FOR_THREADS = 2 ** 21;

/** Threads that take batches whenever they have room. This thread does the others, so none waits. */
class Helpers {
  private readonly threads: ModelThreads;
  private room = 0;

  constructor(
    model: LoadedModel,
    count: number,
    private readonly options: JobOptions,
  ) {
    this.threads = new ModelThreads(model, count);
    // An empty batch tells when the threads are up. If they fail to start, this thread does all the work.
    this.run({ texts: packTexts([]) }, 1).then(
      () => {
        this.room = count * TASKS_PER_THREAD;
      },
      () => {},
    );
  }

  offer(batch: AdBatch, firstRow: number): Promise<Uint8Array> | undefined {
    if (this.room === 0) return undefined;
    this.room--;
    return this.run(batch, firstRow).finally(() => this.room++);
  }

  close(): void {
    this.threads.close();
  }

  private run(batch: AdBatch, firstRow: number): Promise<Uint8Array> {
    const task: BatchTask = { options: this.options, batch, firstRow };
    return this.threads.run("api/bulk-thread.js", "run", task);
  }
}

/** Writes one result for each ad, in order, and returns how many. It reads no further ahead than it can write. */
export async function classifyFile(
  model: LoadedModel,
  batches: AsyncIterable<AdBatch> | Iterable<AdBatch>,
  output: Output,
  options: BulkOptions,
): Promise<number> {
  const { threads = availableParallelism(), onProgress, ...jobOptions } = options;
  const job = new Job(model, jobOptions);
  const writes: Promise<void>[] = [];
  const writeInTurn = (bytes: Uint8Array | Promise<Uint8Array>): void => {
    const write = Promise.all([bytes, writes.at(-1)]).then(([ready]) => output.write(ready));
    // It is awaited below, in its turn.
    write.catch(() => {});
    writes.push(write);
  };

  let helpers: Helpers | undefined;
  let rows = 0;
  let bytes = 0;
  try {
    for await (const batch of batches) {
      if (rows === 0) writeInTurn(job.writer.head(batch));
      bytes += batch.texts.bytes.length;
      if (threads > 1 && bytes > MIN_BYTES_FOR_THREADS)
        helpers ??= new Helpers(model, threads - 1, jobOptions);
      writeInTurn(helpers?.offer(batch, rows + 1) ?? job.run(batch, rows + 1));
      rows += batch.texts.ends.length;
      onProgress?.(rows);
      if (writes.length > 2 * TASKS_PER_THREAD * threads) await writes.shift();
      // Lets the helpers' replies in.
      if (helpers) await new Promise(setImmediate);
    }
    if (rows === 0) writeInTurn(job.writer.head());
    writeInTurn(job.writer.tail());
  } finally {
    // The rows before a bad one are still written.
    await writes.at(-1)?.finally(() => helpers?.close());
  }
  return rows;
}
