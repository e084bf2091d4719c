// What a single server and the primary of a cluster both do before they listen.

import type { AdSourceOptions, OpenOptions, SharedInventory, ThoroughOptions } from "../index.js";
import { AdtopicError, openModel } from "../index.js";
import type { AccessOptions } from "./access.js";

export interface ServerOptions
  extends AccessOptions,
    OpenOptions,
    Pick<ThoroughOptions, "thorough" | "encoder">,
    Pick<AdSourceOptions, "columns" | "inputFormat" | "encoding"> {
  readonly port: number;
  readonly model?: string;
  /** The inventory's file. */
  readonly ads?: string;
}

export type Log = (message: string) => void;

const LISTEN_CAUSES: Record<string, string> = {
  EADDRINUSE: "the port is taken; choose another with --port",
  EACCES: "permission denied",
  EADDRNOTAVAIL: "this machine has no such address",
};

/** Runs on the main thread of the first process, which has standard input and the log. */
export async function readInventory(options: ServerOptions, log: Log): Promise<SharedInventory | undefined> {
  const { ads, engine, kernel, inPlace, columns, inputFormat, encoding } = options;
  if (ads === undefined) return undefined;
  const model = openModel(options.model, { engine, kernel, inPlace });
  const inventory = await model
    .indexAds(ads, { columns, inputFormat, encoding, onNotice: log })
    .finally(() => model.close());
  if (inventory.size === 0) throw new AdtopicError("BAD_INPUT", `${ads} has no ads`);
  return inventory.share();
}

/** Fetches the encoder once, with progress, where each worker's thread would otherwise do it in silence. */
export async function fetchEncoder(
  options: ServerOptions,
  onDownload: ThoroughOptions["onDownload"],
): Promise<void> {
  const { thorough, encoder, engine, kernel } = options;
  if (!thorough && encoder === undefined) return;
  const model = openModel(options.model, { engine, kernel });
  await model.classifyBatchAsync([], { thorough, encoder, onDownload }).finally(() => model.close());
}

export function addressOf({ host, port }: ServerOptions): { host: string; port: number } {
  // For "localhost" Fastify would start a second server, which a stop does not reach.
  return { host: host === "localhost" ? "127.0.0.1" : host, port };
}

export function listenError({ host, port }: ServerOptions, cause: NodeJS.ErrnoException): AdtopicError {
  const reason = LISTEN_CAUSES[cause.code ?? ""] ?? cause.message;
  return new AdtopicError("IO_ERROR", `cannot listen on ${host}:${port}: ${reason}`, { cause });
}
