// One of the processes of a cluster.

import { AdtopicError } from "../index.js";
import { inSharedMemory, type ToPrimary, type ToWorker } from "./cluster/messages.js";
import { listen } from "./server.js";

const scrapes: ((text: string) => void)[] = [];
const tell = (message: ToPrimary, then = () => {}) => process.send?.(message, undefined, undefined, then);
const log = (message: string) => tell({ kind: "log", message });

/** Only the primary can collect the metrics of every worker. */
function scrape(): Promise<string> {
  tell({ kind: "scrape" });
  return new Promise((resolve) => scrapes.push(resolve));
}

async function start({ options, inventory }: ToWorker & { kind: "start" }): Promise<void> {
  const server = await listen(options, inSharedMemory(inventory), log, scrape);
  process.on("message", async (message: ToWorker) => {
    if (message.kind === "reload") server.reload();
    else if (message.kind === "stop") server.stop().then(() => process.exit(0));
    else if (message.kind === "metrics") scrapes.shift()?.(message.text);
    else tell({ kind: "report", report: await server.registry.getMetricsAsJSON() });
  });
  tell({ kind: "listening", url: server.url });
}

// A terminal or systemd signals every process of the group. The primary alone decides what follows.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
process.once("message", (message: ToWorker & { kind: "start" }) =>
  start(message).catch((error) => {
    if (!(error instanceof AdtopicError)) throw error;
    tell({ kind: "failed", code: error.code, message: error.message }, () => process.exit(1));
  }),
);
// Bun loses a message that comes before there is a listener, so the primary waits for this one.
tell({ kind: "ready" });
