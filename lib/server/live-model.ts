import { stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AdtopicError, openModel, packageInfo, WorkerPool } from "../index.js";
import { MAX_QUEUED } from "./limits.js";
import type { Metrics } from "./metrics.js";
import { type Output, openService } from "./service.js";
import type { Failure, Job, Shared, Sources } from "./thread.js";

export type LiveModel = Awaited<ReturnType<typeof watchModel>>;

/** Polling, unlike a watch, sees through a swapped symbolic link and works on network and container mounts. */
const POLL_MS = 100;
const THREAD = join(packageInfo().root, "dist/bundle/threads/server-thread.cjs");
/** For `gcPressure`: an estimate for the part of an inventory's index that each new model rebuilds. */
const INDEX_BYTES_PER_AD = 48;

/** Opens a model file, and keeps `current` at its newest valid version until `close`. */
export async function watchModel(sources: Sources, metrics: Metrics, log: (message: string) => void) {
  // Taken first, so that a change while the file is being opened is noticed.
  let tried = await signatureOf(sources.path);
  let current = await openVersion(sources);
  let oldVersionsClosed: Promise<unknown> | undefined;
  let isClosed = false;

  async function swap(signature: string): Promise<void> {
    tried = signature;
    try {
      const old = current;
      current = await openVersion(sources);
      oldVersionsClosed = Promise.all([oldVersionsClosed, old.close()]);
      metrics.swaps.inc();
      log(`serving the new ${sources.path}`);
    } catch (error) {
      metrics.rejections.inc();
      log(`keeping the old model: ${(error as Error).message}`);
    }
  }

  async function poll(): Promise<void> {
    for (let previous = tried; !isClosed; await sleep(POLL_MS)) {
      const signature = await signatureOf(sources.path);
      // A file that changed since the last poll is probably still being written.
      if (signature === previous && signature !== tried) await swap(signature);
      previous = signature;
    }
    await Promise.all([oldVersionsClosed, current.close()]);
  }

  const polling = poll();
  return {
    current: () => current,
    /** Reads the file again, though it looks unchanged. */
    reload(): void {
      tried = "";
    },
    close(): Promise<void> {
      isClosed = true;
      return polling;
    },
  };
}

/**
 * Opens one version of the model file. A thread of its own reads and verifies the file and classifies the
 * inventory, in memory that the event loop then shares, and stays on to run the large requests.
 */
export async function openVersion(sources: Sources) {
  const thread = new WorkerPool(THREAD, { threads: 1, tasksPerThread: MAX_QUEUED });
  const running = new Set<Promise<unknown>>();
  try {
    const shared = orThrow(await thread.run<Shared | Failure>("open", sources));
    const { model, inventory } = await openService(openModel(shared.model), shared.inventory);
    const modelBytes = model.info().engine === "native" ? 0 : model.info().bytes;
    return {
      model,
      inventory,
      // V8 does not count SharedArrayBuffers when it schedules garbage collection, so those of old versions
      // would pile up. It does count this buffer of their size, which is never touched and so never resident.
      gcPressure: new ArrayBuffer(modelBytes + INDEX_BYTES_PER_AD * (inventory?.size ?? 0)),
      run(job: Job): Promise<Output> {
        const { buffer, length } = job.bytes;
        // A small body is a slice of Node's buffer pool, which must not be transferred.
        const transferList = length === buffer.byteLength && length > 0 ? [buffer as ArrayBuffer] : [];
        const task = thread.run<Output | Failure>("run", { ...job, ...shared }, transferList);
        running.add(task);
        return task.finally(() => running.delete(task)).then(orThrow);
      },
      /** Frees the thread and the model, once their requests have finished. */
      async close(): Promise<void> {
        await Promise.allSettled(running);
        await thread.close();
        model.close();
      },
    };
  } catch (error) {
    await thread.close();
    throw error;
  }
}

function orThrow<Value extends object>(result: Value | Failure): Value {
  if ("code" in result) throw new AdtopicError(result.code, result.message);
  return result;
}

/** Changes whenever the file may have. `cp -p` keeps the size and mtime, but nothing keeps the ctime. */
async function signatureOf(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  return stats ? [stats.dev, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join() : "missing";
}
