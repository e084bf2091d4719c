// One of the processes of a cluster.
import { AdtopicError } from "../errors.js";
import type { ToPrimary, ToWorker } from "./cluster.js";
import type { Samples } from "./metrics.js";
import { type ServerOptions, startServer } from "./server.js";

const waiting: ((samples: Samples) => void)[] = [];
let server: Awaited<ReturnType<typeof startServer>> | undefined;

function tell(message: ToPrimary, then: () => void = () => {}): void {
  process.send?.(message, undefined, undefined, then);
}

function gather(): Promise<Samples> {
  tell({ kind: "gather" });
  return new Promise((resolve) => waiting.push(resolve));
}

async function start(options: ServerOptions): Promise<void> {
  try {
    server = await startServer(options, (message) => tell({ kind: "log", message }), gather);
    tell({ kind: "listening", url: server.url });
  } catch (error) {
    if (!(error instanceof AdtopicError)) throw error;
    tell({ kind: "failed", code: error.code, message: error.message }, () => process.exit(1));
  }
}

// A terminal or systemd signals every process of the group. The primary alone decides what follows.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});

process.on("message", (message: ToWorker) => {
  if (message.kind === "start") start(message.options);
  else if (message.kind === "sample") tell({ kind: "samples", samples: server?.metrics.samples() ?? [] });
  else if (message.kind === "gathered") waiting.shift()?.(message.samples);
  else if (message.kind === "reload") server?.reload();
  else server?.stop().then(() => process.exit(0));
});
tell({ kind: "ready" });
