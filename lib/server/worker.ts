// One of the processes of a cluster.

import { AggregatorRegistry } from "prom-client";
import { AdtopicError } from "../index.js";
import type { ToPrimary, ToWorker } from "./cluster.js";
import { startServer } from "./server.js";

const scrapes: ((text: string | null) => void)[] = [];
const tell = (message: ToPrimary, then = () => {}) => process.send?.(message, undefined, undefined, then);

/** Only the primary can collect the metrics of every worker. */
async function scrape(): Promise<string> {
  tell({ kind: "scrape" });
  const text = await new Promise<string | null>((resolve) => scrapes.push(resolve));
  return text ?? Promise.reject(new Error("a worker did not report its metrics"));
}

async function start(): Promise<void> {
  const options = JSON.parse(process.env.ADTOPIC_WORKER_OPTIONS as string);
  const server = await startServer(options, (message) => tell({ kind: "log", message }), scrape);
  AggregatorRegistry.setRegistries(server.registry);
  process.on("message", (message: ToWorker) => {
    if (message === "reload") server.reload();
    else if (message === "stop") server.stop().then(() => process.exit(0));
    else if ("metrics" in message) scrapes.shift()?.(message.metrics);
  });
  tell({ kind: "listening", url: server.url });
}

// A terminal or systemd signals every process of the group. The primary alone decides what follows.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
// The constructor installs the listener that gives the primary this worker's metrics.
new AggregatorRegistry();
start().catch((error) => {
  if (!(error instanceof AdtopicError)) throw error;
  tell({ kind: "failed", code: error.code, message: error.message }, () => process.exit(1));
});
