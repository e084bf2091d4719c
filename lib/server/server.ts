import type { AddressInfo } from "node:net";
import { STARTER_MODEL } from "../assets.js";
import { AdtopicError } from "../errors.js";
import { openModel } from "../index.js";
import type { AdOptions } from "../io/read/ads.js";
import type { OpenOptions } from "../model/loaded-model.js";
import { type AccessOptions, checkAccessOptions, createGuard } from "./access.js";
import { createApp } from "./app.js";
import { LiveModel } from "./live-model.js";
import { Metrics, type Samples } from "./metrics.js";
import { openApiDocument } from "./openapi.js";
import { Routes } from "./routes.js";

export interface ServerOptions
  extends AccessOptions,
    OpenOptions,
    Pick<AdOptions, "columns" | "inputFormat"> {
  readonly port: number;
  readonly model?: string;
  /** The inventory's file. */
  readonly ads?: string;
}

export interface Server {
  readonly url: string;
  /** Reads the model file again, though it looks unchanged. */
  reload(): void;
  /** Takes no new connections, answers the requests under way, and frees the model. */
  stop(): Promise<void>;
}

/** A stop waits this long for slow clients. */
const GRACE_MS = 10_000;
const SWEEP_MS = 50;

const LISTEN_CAUSES: Record<string, string> = {
  EADDRINUSE: "the port is taken; choose another with --port",
  EACCES: "permission denied",
  EADDRNOTAVAIL: "this machine has no such address",
};

/** Serves from this process. `gather` gives every process's samples, where there are several. */
export async function startServer(
  options: ServerOptions,
  log: (message: string) => void,
  gather?: () => Promise<Samples>,
): Promise<Server & { readonly metrics: Metrics }> {
  checkAccessOptions(options);
  const { host, port, model: path = STARTER_MODEL, ads, engine, kernel, inPlace } = options;
  const first = ads === undefined ? undefined : openModel(path, options);
  const indexed = await first
    ?.indexAds(ads as string, { ...options, onNotice: log })
    .finally(() => first.close());
  if (indexed?.size === 0) throw new AdtopicError("BAD_INPUT", `${ads} has no ads`);
  const inventory = indexed?.share();

  const metrics = new Metrics();
  const live = await LiveModel.open(
    { path, inventory, engine, kernel, inPlace },
    {
      onSwap() {
        metrics.swaps++;
        log(`serving the new ${path}`);
      },
      onRejection({ message }) {
        metrics.rejections++;
        log(`keeping the old model: ${message}`);
      },
    },
  );
  const routes = new Routes(live, createGuard(options), metrics, log);
  const app = createApp(
    routes,
    gather ?? (() => metrics.samples()),
    openApiDocument(options.token !== undefined),
  );
  try {
    // For "localhost" Fastify would start a second server, which the stop below does not reach.
    await app.listen({ host: host === "localhost" ? "127.0.0.1" : host, port });
  } catch (cause) {
    await live.close();
    const { code = "", message } = cause as NodeJS.ErrnoException;
    throw new AdtopicError(
      "IO_ERROR",
      `cannot listen on ${host}:${port}: ${LISTEN_CAUSES[code] ?? message}`,
      { cause },
    );
  }

  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`,
    metrics,
    reload: () => live.reload(),
    async stop() {
      // Node closes only the connections that are idle when the stop begins.
      const sweep = setInterval(() => app.server.closeIdleConnections(), SWEEP_MS);
      const deadline = setTimeout(() => app.server.closeAllConnections(), GRACE_MS);
      await app.close();
      clearInterval(sweep);
      clearTimeout(deadline);
      await live.close();
    },
  };
}
