import { setImmediate } from "node:timers/promises";
import { pMapIterable } from "p-map";
import { threadCount } from "../check-options.js";
import type { Encoder } from "../encoder/encoder.js";
import type { LoadedModel } from "../model/loaded-model.js";
import { defaultThreads, entryPoint, WorkerPool } from "../parallel/pool.js";
import type { Tasks, Work } from "./tasks.js";

type TaskName = "predict" | "predictAtThresholds" | "predictAndFormat" | "screenAndFormat";
type Input<Name extends TaskName> = Parameters<Tasks[Name]>[0];
type Output<Name extends TaskName> = ReturnType<Tasks[Name]>;

/** Each worker's queue depth, so that it has work while the calling thread is busy with a batch of its own. */
const TASKS_PER_THREAD = 3;
/** The calling thread finishes a shorter input in the time that a worker takes to start. */
const MIN_BYTES_FOR_THREADS = 2 ** 21;
/** So that the encoder has work while a batch is read or written. */
const BATCHES_IN_ENCODER = 3;

/** Checks the option `threads`, and gives its default where it is left out. */
export function resolveThreads(threads: number | undefined): number {
  return threadCount("threads", threads) ?? defaultThreads();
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
 * Runs a task on the input that `inputOf` makes of each batch, and yields the pairs in order. Past
 * `MIN_BYTES_FOR_THREADS`, `threads - 1` workers start. This thread runs a batch only when their queues are full.
 * Given an encoder in place of threads, it runs every batch, with the second opinion.
 */
export async function* runOnBatches<Name extends TaskName, Batch extends Pick<Work, "texts">>(
  tasks: Tasks,
  name: Name,
  batches: Iterable<Batch> | AsyncIterable<Batch>,
  inputOf: (batch: Batch) => Input<Name>,
  threads: number | Encoder,
): AsyncGenerator<[Batch, Output<Name>]> {
  const runHere = tasks[name].bind(tasks) as (input: Input<Name>) => Output<Name>;
  if (typeof threads === "number")
    return yield* runOnThreads(tasks, name, batches, inputOf, runHere, threads);
  const embed = async (batch: Batch): Promise<[Batch, Input<Name>]> => {
    const input = inputOf(batch);
    return [batch, { ...input, embeddings: await tasks.embed(batch.texts, input.settings, threads) }];
  };
  const embedded = pMapIterable(batches, (batch) => embed(batch as Batch), {
    concurrency: BATCHES_IN_ENCODER,
  });
  for await (const [batch, input] of embedded) yield [batch, runHere(input)];
}

async function* runOnThreads<Name extends TaskName, Batch extends Pick<Work, "texts">>(
  tasks: Tasks,
  name: Name,
  batches: Iterable<Batch> | AsyncIterable<Batch>,
  inputOf: (batch: Batch) => Input<Name>,
  runHere: (input: Input<Name>) => Output<Name>,
  threads: number,
): AsyncGenerator<[Batch, Output<Name>]> {
  const pool = createModelPool(tasks.model, threads - 1);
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
        // Yields to the event loop, so that the workers' replies are received.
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
    // If closing the model ended the workers, throw `MODEL_CLOSED` in place of their `WORKER_FAILED`.
    tasks.model.checkOpen();
  }
}
