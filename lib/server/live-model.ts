import { setMaxListeners } from "node:events";
import { stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { openModel } from "../index.js";
import { JobRunner } from "./job-runner.js";
import type { Metrics } from "./metrics.js";
import { openService } from "./service.js";
import type { Job, Sources } from "./thread.js";

export type LiveModel = Awaited<ReturnType<typeof watchModel>>;

/** Polling, unlike a watch, sees through a swapped symbolic link and works on network and container mounts. */
const POLL_MS = 100;
/** For `gcPressure`: an estimate for the part of an inventory's index that each new model rebuilds. */
const INDEX_BYTES_PER_AD = 48;

/** Opens a model file, and keeps `current` at its newest valid version until `close`. */
export async function watchModel(sources: Sources, metrics: Metrics, log: (message: string) => void) {
  // Taken first, so that a change while the file is being opened is noticed.
  let tried = await signatureOf(sources.path);
  const closing = new AbortController();
  // Each version that is still open listens.
  setMaxListeners(0, closing.signal);
  let current = await openVersion(sources, closing.signal);
  let oldVersionsClosed: Promise<unknown> | undefined;

  async function swap(signature: string): Promise<void> {
    tried = signature;
    try {
      const old = current;
      current = await openVersion(sources, closing.signal);
      oldVersionsClosed = Promise.all([oldVersionsClosed, old.close()]);
      metrics.swaps.inc();
      log(`serving the new ${sources.path}`);
    } catch (error) {
      if (closing.signal.aborted) return;
      metrics.rejections.inc();
      log(`keeping the old model: ${(error as Error).message}`);
    }
  }

  async function poll(): Promise<void> {
    for (let previous = tried; !closing.signal.aborted; await sleep(POLL_MS)) {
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
    /** Ends the threads at once, whatever they are doing, and frees the models. */
    close(): Promise<void> {
      closing.abort();
      return polling;
    },
  };
}

/**
 * Opens one version of the model file. A thread of its own reads and verifies the file and classifies the
 * inventory, in memory that the event loop then shares, and stays on to run the large requests, until `stopped`.
 */
export async function openVersion(sources: Sources, stopped: AbortSignal) {
  stopped.throwIfAborted();
  const runner = new JobRunner(stopped, { thorough: sources.thorough, encoder: sources.encoder });
  try {
    const shared = await runner.open(sources);
    const { model, inventory } = await openService(openModel(shared.model), shared.inventory);
    const modelBytes = model.info().engine === "native" ? 0 : model.info().bytes;
    return {
      model,
      inventory,
      // V8 does not count SharedArrayBuffers when it schedules garbage collection, so those of old versions
      // would pile up. It does count this buffer of their size, which is never touched and so never resident.
      gcPressure: new ArrayBuffer(modelBytes + INDEX_BYTES_PER_AD * (inventory?.size ?? 0)),
      run: (job: Job, abandonment: AbortSignal) => runner.run({ ...job, ...shared }, abandonment),
      /** Frees the thread and the model, once their requests have finished. */
      async close(): Promise<void> {
        await runner.close();
        model.close();
      },
    };
  } catch (error) {
    await runner.close();
    throw error;
  }
}

/** Changes whenever the file may have. `cp -p` keeps the size and mtime, but nothing keeps the ctime. */
async function signatureOf(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  return stats ? [stats.dev, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join() : "missing";
}
