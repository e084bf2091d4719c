import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { BIN, run, scratch } from "../helpers.js";
import { ADS, ADS_CSV, idsOf, TRAVELOGUE, tinyModel } from "../match/helpers.js";
import { call, ONE_HUGE_AD, PATIENTLY, responseTo, serving, upload } from "./helpers.js";

let model: string;
beforeAll(async () => {
  model = await tinyModel();
});

/** Workers take new connections in turn. */
const ANY_WORKER = { connection: "close" };

/** The command as it ships. */
async function serve(args, env = {}, input = "") {
  const child = spawn(process.execPath, [BIN, "serve", "--model", model, "--port", "0", ...args], {
    env: { ...process.env, ...env },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.end(input);
  let log = "";
  child.stderr.on("data", (data) => (log += data));
  await expect.poll(() => log, PATIENTLY).toMatch(/listening on http:\/\/127\.0\.0\.1:\d+\n/);
  const [url] = log.match(/http\S+/);
  const metric = async (name) => Number((await call(`${url}/metrics`)).body.match(`\n${name} (\\d+)`)[1]);
  return { child, url, metric, log: () => log };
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

test.each(["1", "2"])(
  "with %s workers, a stop in the middle of heavy work keeps its limit",
  async (workers) => {
    const { child, url, metric } = await serve(["--workers", workers]);
    const requests = Array.from({ length: 8 }, () => call(`${url}/v1/classify`, ONE_HUGE_AD).catch(() => {}));
    await expect.poll(() => metric("adtopic_queued_requests"), PATIENTLY).toBe(requests.length);
    child.kill("SIGTERM");
    await expect.poll(() => child.exitCode, { timeout: 10_000 }).toBe(0);
  },
);

const childrenFile = (pid) => `/proc/${pid}/task/${pid}/children`;

describe.skipIf(!existsSync(childrenFile(process.pid)))("workers", () => {
  const workersOf = (child) => readFileSync(childrenFile(child.pid), "utf8").match(/\d+/g)?.map(Number) ?? [];

  /** Kills some of two workers, and waits until two serve again. */
  async function replace({ child, metric }, count) {
    const killed = workersOf(child).slice(0, count);
    for (const pid of killed) process.kill(pid, "SIGKILL");
    await expect.poll(() => workersOf(child).filter((pid) => killed.includes(pid)), PATIENTLY).toEqual([]);
    await expect.poll(() => child.exitCode ?? metric("adtopic_processes"), PATIENTLY).toBe(2);
  }

  test.each([1, 2])(
    "are replaced on the same port when %i of 2 die, and no counter goes down",
    async (count) => {
      const server = await serve(["--workers", "2"]);
      async function counters() {
        const { body } = await call(`${server.url}/metrics`);
        const lines = body.matchAll(/^(\w+_(?:total|bucket|sum|count)\b.*) (\S+)$/gm);
        return Object.fromEntries(Array.from(lines, ([, name, value]) => [name, Number(value)]));
      }
      for (const round of [1, 2]) {
        for (let i = 0; i < 8; i++) await call(`${server.url}/v1/classify`, { ads: ["lager"] }, ANY_WORKER);
        const before = await counters();
        await replace(server, count);
        const after = await counters();
        expect(Object.keys(before).filter((name) => !(after[name] >= before[name]))).toEqual([]);
        expect(after.adtopic_ads_classified_total).toBe(8 * round);
      }
    },
  );

  test.each([
    ["changed", (path) => writeFileSync(path, "id,title\nnew,craft lager\n")],
    ["gone", rmSync],
  ])("serve the first inventory when they are replaced and its file is %s", async (_, change) => {
    const ads = scratch("ads.csv", ADS_CSV);
    const server = await serve(["--workers", "2", "--ads", ads]);
    change(ads);
    await replace(server, 1);
    for (const exact of [false, false, true, true]) {
      const { body } = await call(`${server.url}/v1/match`, { page: "lager", top: 1, exact }, ANY_WORKER);
      expect(idsOf(body)).toEqual(["beer"]);
    }
  });

  test("are started again until the model can be opened", async () => {
    const path = scratch("live.model", readFileSync(model));
    const { child, metric, log } = await serve(["--workers", "2", "--model", path]);
    rmSync(path);
    for (const pid of workersOf(child)) process.kill(pid, "SIGKILL");
    await expect.poll(log, PATIENTLY).toMatch(/a worker died.*cannot read/s);
    writeFileSync(path, readFileSync(model));
    await expect.poll(() => metric("adtopic_processes"), PATIENTLY).toBe(2);
  });

  test("that hang hold up neither the metrics nor a stop", async () => {
    const { child, url } = await serve(["--workers", "2"]);
    const [hung] = workersOf(child);
    process.kill(hung, "SIGSTOP");
    onTestFinished(() => void (child.exitCode ?? process.kill(hung, "SIGKILL")));
    // One of the two connections may go to the worker that hangs.
    const scrapes = [1, 2].map(() => call(`${url}/metrics`, undefined, ANY_WORKER));
    expect((await Promise.any(scrapes)).status).toBe(200);
    child.kill("SIGTERM");
    await expect.poll(() => child.exitCode, { timeout: 10_000 }).toBe(0);
  });
});

test("several workers take their inventory from standard input", async () => {
  const { url } = await serve(["--workers", "2", "--ads", "-"], {}, ADS_CSV);
  expect((await call(`${url}/v1/model`)).body.ads).toBe(ADS.length);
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
