import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { pMapIterable } from "p-map";
import { threadCount } from "../check-options.js";
import type { LoadedModel } from "../model/loaded-model.js";
import { entryPoint, WorkerPool } from "../parallel/pool.js";
import type { Tasks, Work } from "./tasks.js";

type TaskName = "predict" | "predictAtThresholds" | "predictAndFormat";
type Input<Name extends TaskName> = Parameters<Tasks[Name]>[0];
type Output<Name extends TaskName> = ReturnType<Tasks[Name]>;

/** Tasks wait at their thread, so that it stays busy while the calling one is. */
const TASKS_PER_THREAD = 3;
/** Shorter inputs end before a thread has started. */
const MIN_BYTES_FOR_THREADS = 2 ** 21;

/** Checks the option `threads`, whose default is one for each core. */
export function resolveThreads(threads: number | undefined): number {
  return threadCount("threads", threads) ?? availableParallelism();
}

/** Worker threads that share an open model, and close with it. */
export function createModelPool(model: LoadedModel, threads: number): WorkerPool {
  return model.own(
    new WorkerPool(entryPoint("model"), {
      threads,
      tasksPerThread: TASKS_PER_THREAD,
      workerData: model.share(),
    }),
  );
}

/** Maps items in order, reading no further ahead than keeps `workers` threads busy. */
export function mapInOrder<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  workers: number,
  map: (item: Item) => Result | Promise<Result>,
): AsyncIterable<Result> {
  return pMapIterable(items, (item) => map(item as Item), {
    concurrency: 1 + 2 * TASKS_PER_THREAD * workers,
  }) as AsyncIterable<Result>;
}

/**
 * Runs a task on the input that `inputOf` makes of each batch, and yields the pairs in order. Once the text
 * proves long, `threads - 1` workers start. They take a batch whenever they have room, and this thread the rest.
 */
export async function* runOnBatches<Name extends TaskName, Batch extends Pick<Work, "texts">>(
  tasks: Tasks,
  name: Name,
  batches: AsyncIterable<Batch>,
  inputOf: (batch: Batch) => Input<Name>,
  threads: number,
): AsyncGenerator<[Batch, Output<Name>]> {
  const pool = createModelPool(tasks.model, threads - 1);
  const runHere = tasks[name].bind(tasks) as (input: Input<Name>) => Output<Name>;
  let started: Promise<void> | undefined;
  let failure: unknown;
  let room = 0;

  async function* paced(): AsyncGenerator<Batch> {
    let bytes = 0;
    for await (const batch of batches) {
      bytes += batch.texts.bytes.length;
      if (threads > 1 && bytes > MIN_BYTES_FOR_THREADS) {
        started ??= pool.run("ready", null).then(
          () => {
            room = TASKS_PER_THREAD * (threads - 1);
          },
          (error) => {
            failure = error;
          },
        );
        // Lets the workers' replies in.
        await setImmediate();
      }
      if (failure) throw failure;
      yield batch;
    }
    // A worker that cannot start is an error even where this thread has done all the work.
    await started;
    if (failure) throw failure;
  }

  try {
    yield* mapInOrder(paced(), threads - 1, async (batch): Promise<[Batch, Output<Name>]> => {
      if (room === 0) return [batch, runHere(inputOf(batch))];
      room--;
      return [batch, await pool.run<Output<Name>>(name, inputOf(batch)).finally(() => room++)];
    });
  } finally {
    await tasks.model.release(pool);
    // Closing the model ends its workers, and is then the cause to report.
    tasks.model.checkOpen();
  }
}
