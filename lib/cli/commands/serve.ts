import { availableParallelism } from "node:os";
import type { Command } from "commander";
import type { ThoroughOptions } from "../../index.js";
import { notice, showDownload } from "../messages.js";
import {
  type InputFlags,
  type ModelFlags,
  wholeNumberIn,
  withInputFlags,
  withModelFlags,
  withThoroughFlags,
} from "../options.js";

interface Flags extends ModelFlags, InputFlags, Pick<ThoroughOptions, "thorough" | "encoder"> {
  readonly host: string;
  readonly port: number;
  readonly ads?: string;
  readonly workers?: number;
  readonly allowUnauthenticated?: boolean;
}

export function addServe(program: Command): void {
  const command = program
    .command("serve")
    .description("answer over HTTP, with a page to try it on; a new model file takes over by itself")
    .option("--host <address>", "any but loopback needs a bearer token in ADTOPIC_TOKEN", "127.0.0.1")
    .option("--port <n>", "0 picks a free one", wholeNumberIn(0, 65535), 8080)
    .option("--ads <file>", "the inventory for /v1/match")
    .option("--workers <n|all>", "how many processes answer (default: 1)", (text) =>
      text === "all" ? availableParallelism() : wholeNumberIn(1, 256)(text),
    )
    .option("--allow-unauthenticated", "serve any address without a token");
  withInputFlags(withModelFlags(withThoroughFlags(command))).action(serve);
}

async function serve({ column, workers = 1, ...flags }: Flags): Promise<void> {
  if (workers > 1 && "Deno" in globalThis) {
    notice("serving from one process, as Deno cannot start a thread in a process of a cluster");
    workers = 1;
  }
  const options = { ...flags, columns: column, token: process.env.ADTOPIC_TOKEN };
  await (await import("../../server/setup.js")).fetchEncoder(options, showDownload);
  const server =
    workers > 1
      ? await (await import("../../server/cluster/primary.js")).startCluster(options, workers, notice)
      : await (await import("../../server/server.js")).startServer(options, notice);

  // Ignores write errors on the log, such as EPIPE, which would otherwise end the process.
  process.stderr.on("error", () => {});
  process.on("SIGHUP", () => server.reload());
  const signalled = new Promise<void>((resolve) => {
    // With the listeners gone, a second signal ends the process at once.
    const stop = (): void => {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      resolve();
    };
    process.on("SIGINT", stop).on("SIGTERM", stop);
  });
  notice(`listening on ${server.url}`);
  await signalled;
  await server.stop();
}
