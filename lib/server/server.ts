import type { AddressInfo } from "node:net";
import { type AdSourceOptions, AdtopicError, type OpenOptions, openModel, STARTER_MODEL } from "../index.js";
import { type AccessOptions, checkAccessOptions } from "./access.js";
import { createApp } from "./app.js";
import { watchModel } from "./live-model.js";
import { createMetrics } from "./metrics.js";

export interface ServerOptions extends AccessOptions, OpenOptions, AdSourceOptions {
  readonly port: number;
  readonly model?: string;
  /** The inventory's file. */
  readonly ads?: string;
}

export type Log = (message: string) => void;

/** A stop waits this long for slow clients. */
const GRACE_MS = 10_000;
const LISTEN_CAUSES: Record<string, string> = {
  EADDRINUSE: "the port is taken; choose another with --port",
  EACCES: "permission denied",
  EADDRNOTAVAIL: "this machine has no such address",
};

/** Serves from this process. Where there are several, `scrape` gives the metrics of them all. */
export async function startServer(options: ServerOptions, log: Log, scrape?: () => Promise<string>) {
  checkAccessOptions(options);
  const { host, port, model: path = STARTER_MODEL, ads, engine, kernel, inPlace } = options;
  const inventory = ads === undefined ? undefined : await readInventory(ads, { ...options, onNotice: log });
  const queue = new Set<object>();
  const metrics = createMetrics(queue);
  const live = await watchModel({ path, inventory, engine, kernel, inPlace }, metrics, log);
  scrape ??= () => metrics.registry.metrics();
  const app = await createApp({ access: options, live, queue, metrics, scrape, log });

  /** Takes no new connections, finishes the requests under way, and frees the model. */
  async function stop(): Promise<void> {
    // Node closes only the connections that are idle when the stop begins.
    const sweep = setInterval(() => app.server.closeIdleConnections(), 50);
    const deadline = setTimeout(() => app.server.closeAllConnections(), GRACE_MS);
    await app.close();
    clearInterval(sweep);
    clearTimeout(deadline);
    await live.close();
  }

  // For "localhost" Fastify would start a second server, which `stop` does not reach.
  await app.listen({ host: host === "localhost" ? "127.0.0.1" : host, port }).catch(async (cause) => {
    await live.close();
    const reason = LISTEN_CAUSES[cause.code] ?? cause.message;
    throw new AdtopicError("IO_ERROR", `cannot listen on ${host}:${port}: ${reason}`, { cause });
  });
  const url = `http://${host.includes(":") ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;
  return { url, reload: live.reload, stop, registry: metrics.registry };
}

/** Runs on the main thread, which has standard input and the log. */
async function readInventory(ads: string, options: ServerOptions) {
  const model = openModel(options.model, options);
  const inventory = await model.indexAds(ads, options).finally(() => model.close());
  if (inventory.size === 0) throw new AdtopicError("BAD_INPUT", `${ads} has no ads`);
  return inventory.share();
}
