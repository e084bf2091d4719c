import cluster, { type Worker } from "node:cluster";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AdtopicError, packageInfo } from "../../index.js";
import { checkAccessOptions } from "../access.js";
import { KILL_MS } from "../limits.js";
import { addressOf, type Log, listenError, readInventory, type ServerOptions } from "../setup.js";
import type { ToPrimary, ToWorker } from "./messages.js";
import { Totals } from "./totals.js";

/** The pause after a replacement has failed to start. */
const RETRY_MS = 1000;
/** Every worker logs the same line for a new model file. Repeats within this time are dropped. */
const REPEAT_MS = 1000;
/** A worker that takes longer to report its metrics counts with those that it last reported. */
const REPORT_MS = 2000;

const tell = (worker: Worker, message: ToWorker) => worker.send(message);

/** Serves from several processes that share the port. Any that die are replaced. */
export async function startCluster(given: ServerOptions, count: number, log: Log) {
  checkAccessOptions(given);
  // Both are settled here, once, so that a replacement has the port and the ads of the worker before it.
  const inventory = await readInventory(given, log);
  const options = { ...given, port: given.port || (await freePort(given)) };
  const exec = join(packageInfo().root, "dist/bundle/threads/server-process.cjs");
  cluster.setupPrimary({ exec, args: [], serialization: "advanced" });
  /** Each worker that listens, and a callback for each report that it owes, oldest first. */
  const serving = new Map<Worker, (() => void)[]>();
  const totals = new Totals(count);
  let isStopping = false;
  let last = { message: "", at: 0 };

  function logOnce(message: string): void {
    if (message !== last.message || performance.now() - last.at > REPEAT_MS) log(message);
    last = { message, at: performance.now() };
  }

  async function scrape(): Promise<string> {
    const reports = Array.from(serving, ([worker, owed]) => {
      tell(worker, { kind: "report" });
      return new Promise<void>((resolve) => owed.push(resolve));
    });
    await Promise.race([Promise.all(reports), sleep(REPORT_MS, undefined, { ref: false })]);
    return totals.text();
  }

  async function replace(slot: number): Promise<void> {
    logOnce("a worker died; starting another");
    while (!isStopping) {
      try {
        await fork(slot);
        return;
      } catch (error) {
        if (isStopping) return;
        logOnce((error as Error).message);
        // While no worker lives, this timer is all that keeps the process running.
        await sleep(RETRY_MS);
      }
    }
  }

  /** Gives the URL once the worker listens. */
  function fork(slot: number): Promise<string> {
    const worker = cluster.fork();
    const owed: (() => void)[] = [];
    return new Promise((resolve, reject) => {
      worker.on("error", (error) => {
        // Sending fails only to a worker that has died, which its exit reports. One that cannot spawn has no exit.
        if (worker.process.pid === undefined)
          reject(new AdtopicError("IO_ERROR", `cannot start a worker: ${error.message}`));
      });
      worker.on("message", async (message: ToPrimary) => {
        if (message.kind === "log") logOnce(message.message);
        else if (message.kind === "failed") reject(new AdtopicError(message.code, message.message));
        // A message can be read after its sender's exit.
        else if (worker.isDead()) return;
        else if (message.kind === "ready") tell(worker, { kind: "start", options, inventory });
        else if (message.kind === "scrape") tell(worker, { kind: "metrics", text: await scrape() });
        else if (message.kind === "report") {
          totals.update(slot, message.report);
          owed.shift()?.();
        } else {
          serving.set(worker, owed);
          resolve(message.url);
        }
      });
      worker.once("exit", () => {
        reject(new AdtopicError("IO_ERROR", "a worker died as it started"));
        if (!serving.delete(worker)) return;
        totals.retire(slot);
        for (const release of owed) release();
        if (!isStopping) replace(slot);
      });
    });
  }

  function reload(): void {
    for (const worker of serving.keys()) tell(worker, { kind: "reload" });
  }

  async function stop(): Promise<void> {
    isStopping = true;
    const alive = (Object.values(cluster.workers ?? {}) as Worker[]).filter((worker) => !worker.isDead());
    await Promise.all(alive.map(stopWorker));
  }

  async function stopWorker(worker: Worker): Promise<void> {
    const deadline = setTimeout(() => worker.process.kill("SIGKILL"), serving.has(worker) ? KILL_MS : 0);
    if (serving.has(worker)) tell(worker, { kind: "stop" });
    await new Promise((resolve) => worker.once("exit", resolve));
    clearTimeout(deadline);
  }

  try {
    const [url] = await Promise.all(Array.from({ length: count }, (_, slot) => fork(slot)));
    return { url, reload, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function freePort(options: ServerOptions): Promise<number> {
  const server = createServer().listen(addressOf(options));
  await once(server, "listening").catch((cause) => Promise.reject(listenError(options, cause)));
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
