import cluster, { type Worker } from "node:cluster";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AggregatorRegistry } from "prom-client";
import { AdtopicError, type ErrorCode, packageInfo } from "../index.js";
import type { Log, ServerOptions } from "./server.js";

export type ToWorker = "reload" | "stop" | { metrics: string | null };
export type ToPrimary =
  | { kind: "listening"; url: string }
  | { kind: "failed"; code: ErrorCode; message: string }
  | { kind: "log"; message: string }
  | { kind: "scrape" };

const RESTART_MS = 1000;
/** Every worker logs the same line for a new model file. Repeats within this time are dropped. */
const REPEAT_MS = 1000;

/** Serves from several processes that share the port. One that dies is replaced. */
export async function startCluster(options: ServerOptions, count: number, log: Log) {
  const exec = join(packageInfo().root, "dist/bundle/threads/server-process.cjs");
  cluster.setupPrimary({ exec, args: [] });
  const serving = new Set<Worker>();
  let isStopping = false;
  let last = { message: "", at: 0 };

  function logOnce(message: string): void {
    if (message !== last.message || performance.now() - last.at > REPEAT_MS) log(message);
    last = { message, at: performance.now() };
  }

  const collect = () => new AggregatorRegistry().clusterMetrics();
  // Collection times out if a worker dies during it, so it is tried twice.
  const scrape = () => collect().catch(() => collect().catch(() => null));

  async function restart(reason: string): Promise<void> {
    logOnce(reason);
    await sleep(RESTART_MS, undefined, { ref: false });
    if (!isStopping) fork().catch((error: Error) => restart(error.message));
  }

  /** Gives the URL once the worker listens. */
  function fork(): Promise<string> {
    const worker = cluster.fork({ ADTOPIC_WORKER_OPTIONS: JSON.stringify(options) });
    // Sending fails only to a worker that has died, which its exit reports.
    worker.on("error", () => {});
    return new Promise((resolve, reject) => {
      worker.on("message", async (message: ToPrimary) => {
        if (message.kind === "log") logOnce(message.message);
        else if (message.kind === "scrape") worker.send({ metrics: await scrape() } satisfies ToWorker);
        else if (message.kind === "failed") reject(new AdtopicError(message.code, message.message));
        else if (message.kind === "listening") {
          serving.add(worker);
          resolve(message.url);
        }
      });
      worker.once("exit", () => {
        reject(new AdtopicError("IO_ERROR", "a worker died as it started"));
        if (serving.delete(worker) && !isStopping) restart("a worker died; starting another");
      });
    });
  }

  function reload(): void {
    for (const worker of serving) worker.send("reload" satisfies ToWorker);
  }

  async function stop(): Promise<void> {
    isStopping = true;
    const alive = (Object.values(cluster.workers ?? {}) as Worker[]).filter((worker) => !worker.isDead());
    for (const worker of alive) {
      if (serving.has(worker)) worker.send("stop" satisfies ToWorker);
      else worker.process.kill("SIGKILL");
    }
    await Promise.all(alive.map((worker) => new Promise((resolve) => worker.once("exit", resolve))));
  }

  try {
    const [url] = await Promise.all(Array.from({ length: count }, fork));
    return { url, reload, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
