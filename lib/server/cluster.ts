import cluster, { type Worker } from "node:cluster";
import { AdtopicError, type ErrorCode } from "../errors.js";
import { entryPoint } from "../parallel/pool.js";
import type { Samples } from "./metrics.js";
import type { Server, ServerOptions } from "./server.js";

export type ToWorker =
  | { readonly kind: "start"; readonly options: ServerOptions }
  | { readonly kind: "sample" | "reload" | "stop" }
  | { readonly kind: "gathered"; readonly samples: Samples };

export type ToPrimary =
  | { readonly kind: "ready" | "gather" }
  | { readonly kind: "listening"; readonly url: string }
  | { readonly kind: "failed"; readonly code: ErrorCode; readonly message: string }
  | { readonly kind: "log"; readonly message: string }
  | { readonly kind: "samples"; readonly samples: Samples };

const RESTART_MS = 1000;
/** Each worker says the same of each file, at about the same time. */
const REPEAT_MS = 1000;

/** Serves from several processes that share the port. One that dies is replaced. */
export async function startCluster(
  options: ServerOptions,
  count: number,
  log: (message: string) => void,
): Promise<Server> {
  cluster.setupPrimary({ exec: entryPoint("server-process"), args: [] });
  /** The workers that are listening, each with those who wait for its samples. */
  const serving = new Map<Worker, ((samples: Samples) => void)[]>();
  const exits = new Set<Promise<unknown>>();
  let isStopping = false;
  let said = { message: "", at: 0 };

  function logOnce(message: string): void {
    if (message !== said.message || performance.now() - said.at > REPEAT_MS) log(message);
    said = { message, at: performance.now() };
  }

  async function gather(): Promise<Samples> {
    const ask = ([worker, waiting]: [Worker, ((samples: Samples) => void)[]]) =>
      new Promise<Samples>((resolve) => {
        waiting.push(resolve);
        tell(worker, { kind: "sample" });
      });
    return (await Promise.all([...serving].map(ask))).flat();
  }

  function replace(): void {
    setTimeout(() => {
      if (isStopping) return;
      fork().catch((error: Error) => {
        logOnce(error.message);
        replace();
      });
    }, RESTART_MS).unref();
  }

  /** Gives the URL once the worker listens. */
  function fork(): Promise<string> {
    const worker = cluster.fork();
    const exit = new Promise((resolve) => worker.once("exit", resolve));
    exits.add(exit);
    return new Promise((resolve, reject) => {
      worker.on("message", async (message: ToPrimary) => {
        if (message.kind === "ready") tell(worker, { kind: "start", options });
        else if (message.kind === "log") logOnce(message.message);
        else if (message.kind === "failed") reject(new AdtopicError(message.code, message.message));
        else if (message.kind === "gather") tell(worker, { kind: "gathered", samples: await gather() });
        else if (message.kind === "samples") serving.get(worker)?.shift()?.(message.samples);
        else if (message.kind === "listening") {
          serving.set(worker, []);
          resolve(message.url);
        }
      });
      exit.then(() => {
        exits.delete(exit);
        reject(new AdtopicError("IO_ERROR", "a worker died as it started"));
        for (const give of serving.get(worker) ?? []) give([]);
        if (!serving.delete(worker) || isStopping) return;
        log("a worker died; starting another");
        replace();
      });
    });
  }

  async function stop(): Promise<void> {
    isStopping = true;
    for (const worker of Object.values(cluster.workers ?? {})) {
      if (worker && serving.has(worker)) tell(worker, { kind: "stop" });
      else worker?.process.kill("SIGKILL");
    }
    await Promise.all(exits);
  }

  try {
    const [url] = await Promise.all(Array.from({ length: count }, fork));
    const reload = (): void => {
      for (const worker of serving.keys()) tell(worker, { kind: "reload" });
    };
    return { url, reload, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function tell(worker: Worker, message: ToWorker): void {
  // Sending fails only to a worker that has died, which its exit reports.
  worker.send(message, () => {});
}
