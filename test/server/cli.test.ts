import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { BIN, run, scratch } from "../helpers.js";
import { ADS, TRAVELOGUE, tinyModel } from "../match/helpers.js";
import { call, PATIENTLY, responseTo, serving, upload } from "./helpers.js";

let model: string;
beforeAll(async () => {
  model = await tinyModel();
});

/** The command as it ships. */
async function serve(args, env = {}) {
  const child = spawn(process.execPath, [BIN, "serve", "--model", model, "--port", "0", ...args], {
    env: { ...process.env, ...env },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  let log = "";
  child.stderr.on("data", (data) => (log += data));
  await expect.poll(() => log, PATIENTLY).toMatch(/listening on http:\/\/127\.0\.0\.1:\d+\n/);
  const [url] = log.match(/http\S+/);
  const metric = async (name) => Number((await call(`${url}/metrics`)).body.match(`\n${name} (\\d+)`)[1]);
  return { child, url, metric };
}

test.each(["1", "2"])(
  "with %s workers, it counts as one, reloads, and finishes its requests at a stop",
  async (workers) => {
    const { child, url, metric } = await serve(["--workers", workers]);
    await Promise.all(Array.from({ length: 8 }, () => call(`${url}/v1/classify`, { ads: ["lager"] })));
    expect(await metric("adtopic_ads_classified_total")).toBe(8);
    expect((await call(`${url}/v1/match`, { page: TRAVELOGUE, ads: ADS })).body.matches[0].id).toBe("resort");
    child.kill("SIGHUP");
    await expect.poll(() => metric("adtopic_model_swaps_total"), PATIENTLY).toBe(Number(workers));

    const slow = upload(`${url}/v1/classify`, 100_000);
    await expect.poll(() => metric("adtopic_queued_requests"), PATIENTLY).toBe(1);
    const exit = once(child, "exit");
    child.kill("SIGTERM");
    await expect.poll(() => call(`${url}/healthz`).catch(({ code }) => code), PATIENTLY).toBe("ECONNREFUSED");
    slow.end('{"ads":["lager"]}'.padEnd(100_000));
    expect((await responseTo(slow)).body.results).toHaveLength(1);
    expect(await exit).toEqual([0, null]);
  },
);

const childrenFile = (pid) => `/proc/${pid}/task/${pid}/children`;

test.skipIf(!existsSync(childrenFile(process.pid)))("a worker that dies is replaced", async () => {
  const { child, metric } = await serve(["--workers", "2"]);
  const workers = () => readFileSync(childrenFile(child.pid), "utf8").trim().split(" ");
  const [first] = workers();
  process.kill(Number(first), "SIGKILL");
  await expect.poll(workers, PATIENTLY).not.toContain(first);
  await expect.poll(() => metric("adtopic_processes"), PATIENTLY).toBe(2);
});

test("the token comes from the environment", async () => {
  const { url } = await serve([], { ADTOPIC_TOKEN: "s3cret" });
  expect((await call(`${url}/v1/model`)).status).toBe(401);
  expect((await call(`${url}/v1/model`, undefined, { authorization: "Bearer s3cret" })).status).toBe(200);
});

test.each(["1", "2"])("with %s workers, a failed start is one line", async (workers) => {
  const start = (...args) => run(["serve", "--workers", workers, ...args]);
  expect(start("--port", "0", "--model", scratch("bad.model", "no"))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^adtopic: .*not an adtopic model.*\n$/),
  });
  const { port } = new URL((await serving({ model })).url);
  expect(start("--port", port, "--model", model)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^adtopic: .*the port is taken.*\n$/),
  });
});
