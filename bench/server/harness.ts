import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { BIN, temporary } from "../support/paths.js";

export interface Load {
  readonly requests: number;
  readonly failures: number;
  readonly seconds: number;
  readonly p99Ms: number;
}

/** A GET, or with a body a POST. */
export interface Request {
  readonly path: string;
  readonly body?: object;
}

/** Runs `adtopic serve` on a free port of 127.0.0.1 until `stop`, or this process's end. */
export async function serve(args: readonly string[]): Promise<{ url: string; stop(): Promise<unknown> }> {
  const child = spawn(process.execPath, [BIN, "serve", "--port", "0", ...args]);
  process.on("exit", () => child.kill());
  const url = await new Promise<string>((resolve, reject) => {
    let last = "";
    createInterface(child.stderr)
      .on("line", (line) => {
        last = line;
        if (line.includes("listening on ")) resolve(line.split("listening on ")[1]);
      })
      .on("close", () => reject(new Error(last)));
  });
  return { url, stop: () => Promise.all([once(child, "exit"), child.kill()]) };
}

export async function metric(url: string, name: string): Promise<number> {
  const lines = (await (await fetch(`${url}/metrics`)).text()).split("\n");
  return Number(lines.find((line) => line.startsWith(`${name} `))?.split(" ")[1]);
}

let scripts = 0;

/** Has wrk send the requests round and round. */
export async function load(
  url: string,
  requests: readonly Request[],
  seconds: number,
  connections: number,
): Promise<Load> {
  const script = temporary(`${scripts++}.lua`);
  const lines = requests.map(({ path, body }) =>
    body
      ? `wrk.format("POST", "${path}", {["Content-Type"] = "application/json"}, [====[${JSON.stringify(body)}]====]),`
      : `wrk.format("GET", "${path}"),`,
  );
  writeFileSync(
    script,
    `local all, at = {}, 0
    function init() all = {${lines.join("\n")}} end
    function request() at = at % #all + 1; return all[at] end
    function done(run, latency)
      local e = run.errors
      print(run.requests, e.connect + e.read + e.write + e.status + e.timeout, run.duration, latency:percentile(99))
    end`,
  );
  const args = ["-t1", `-c${connections}`, `-d${seconds}s`, "--timeout", "10s", "-s", script, url];
  const { stdout } = await promisify(execFile)("wrk", args);
  const [count, failures, duration, p99] = (stdout.trim().split("\n").at(-1) ?? "").split("\t").map(Number);
  return { requests: count, failures, seconds: duration / 1e6, p99Ms: p99 / 1000 };
}
