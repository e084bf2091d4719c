import type { AddressInfo } from "node:net";
import { type SharedInventory, STARTER_MODEL } from "../index.js";
import { checkAccessOptions } from "./access.js";
import { createApp } from "./app.js";
import { GRACE_MS } from "./limits.js";
import { watchModel } from "./live-model.js";
import { createMetrics } from "./metrics.js";
import { addressOf, type Log, listenError, readInventory, type ServerOptions } from "./setup.js";

/** Serves from this process alone. */
export async function startServer(options: ServerOptions, log: Log) {
  checkAccessOptions(options);
  return listen(options, await readInventory(options, log), log);
}

/** Serves from this process. Where there are several, `scrape` gives the metrics of them all. */
export async function listen(
  options: ServerOptions,
  inventory: SharedInventory | undefined,
  log: Log,
  scrape?: () => Promise<string>,
) {
  const { host, model: path = STARTER_MODEL, engine, kernel, inPlace, thorough = false, encoder } = options;
  const queue = new Set<object>();
  const metrics = createMetrics(queue);
  const live = await watchModel(
    { path, inventory, engine, kernel, inPlace, thorough, encoder },
    metrics,
    log,
  );
  scrape ??= () => metrics.registry.metrics();
  const app = await createApp({ access: options, thorough, live, queue, metrics, scrape, log });

  /** Takes no new connections, gives the requests under way `GRACE_MS` to finish, and frees the model. */
  async function stop(): Promise<void> {
    // Node closes only the connections that are idle when the stop begins.
    const sweep = setInterval(() => app.server.closeIdleConnections(), 50);
    const deadline = setTimeout(() => app.server.closeAllConnections(), GRACE_MS);
    await app.close();
    clearInterval(sweep);
    clearTimeout(deadline);
    await live.close();
  }

  await app.listen(addressOf(options)).catch(async (cause) => {
    await live.close();
    throw listenError(options, cause);
  });
  const url = `http://${host.includes(":") ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;
  return { url, reload: live.reload, stop, registry: metrics.registry };
}
