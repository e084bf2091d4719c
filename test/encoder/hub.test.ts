import { execFile } from "node:child_process";
import { readdirSync, readFileSync, realpathSync, truncateSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { DEFAULT_ENCODER, TOKENIZER_FILE } from "../../lib/encoder/spec.js";
import { BIN, ROOT, scratch } from "../helpers.js";
import { ONNX, real, standInHub } from "./helpers.js";

/** Asynchronous, as the stand-in answers from this process. */
function adtopic(hub, args, env = {}) {
  return new Promise((resolve) =>
    execFile(
      process.execPath,
      [BIN, ...args],
      { env: { ...process.env, ...hub.env, ...env } },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

const classify = (hub, env?) => adtopic(hub, ["classify", "--thorough", "--text", "Beach resort hotel"], env);
const ANSWERED = { status: 0, stdout: expect.stringMatching(/"Travel".*"secondOpinion"/) };
const refused = (reason) => ({ status: 1, stdout: "", stderr: expect.stringMatching(reason) });
const filesOf = (hub) => readdirSync(hub.cache, { recursive: true });
const cached = (hub, file) =>
  join(hub.cache, "models--Xenova--all-MiniLM-L6-v2/snapshots", DEFAULT_ENCODER.revision, file);

test("the encoder is fetched once, into huggingface_hub's layout, and then works offline", async () => {
  const hub = await standInHub();
  expect(await classify(hub)).toMatchObject({
    ...ANSWERED,
    stderr: expect.stringMatching(/fetching.*23\.0 MB/),
  });
  // The names that the hub's own client gives them: SHA-256 for a large file, and Git's hash for a small one.
  expect([ONNX, TOKENIZER_FILE].map((file) => basename(realpathSync(cached(hub, file))))).toEqual([
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "c17ed520ed8438736732a54957a69306b8822215",
  ]);
  hub.close();
  expect(await classify(hub)).toMatchObject({ ...ANSWERED, stderr: "" });
});

test("a command without --thorough loads no runtime and asks no hub", async () => {
  const hub = await standInHub();
  const spy = scratch(
    "spy.cjs",
    `process.on("exit", () => console.error(Object.keys(require.cache).join(), process.moduleLoadList.join()))`,
  );
  const docs = join(ROOT, "examples/labelled.csv");
  for (const args of [
    ["classify", "--text", "Beach resort hotel"],
    ["build", "--docs", docs, "--out", scratch("plain.model")],
  ]) {
    const { status, stderr } = await adtopic(hub, args, { NODE_OPTIONS: `--require ${spy}` });
    expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining(BIN) });
    expect(stderr).not.toMatch(/onnxruntime|undici/);
  }
  expect([hub.requests, filesOf(hub)]).toEqual([[], []]);
});

test.each([
  [
    "is cut off",
    (bytes, response) => response.write(bytes.subarray(0, 1e6), () => response.destroy()),
    /fetch/,
  ],
  ["stalls", (bytes, response) => response.write(bytes.subarray(0, 1e6)), /no answer for 3 s/],
  ["is altered", (bytes, response) => response.end(Buffer.from(bytes).fill(7, 9000, 9008)), /came damaged/],
])("a download that %s leaves nothing, and the next run mends it", async (_, spoil, reason) => {
  const hub = await standInHub();
  const { send } = hub;
  hub.send = spoil;
  expect(await classify(hub, { HF_HUB_DOWNLOAD_TIMEOUT: "3" })).toMatchObject(refused(reason));
  expect(filesOf(hub).join()).not.toMatch(/onnx|incomplete/);
  hub.send = send;
  expect(await classify(hub)).toMatchObject(ANSWERED);
});

test("two first runs at once both answer, and leave one sound copy", async () => {
  const hub = await standInHub();
  const held = [];
  hub.send = (bytes, response) => {
    if (held.push(response) === 2) for (const each of held) each.end(bytes);
  };
  expect(await Promise.all([classify(hub), classify(hub)])).toMatchObject([ANSWERED, ANSWERED]);
  expect(filesOf(hub).filter((file) => /blobs.|incomplete/.test(file))).toHaveLength(2);
  expect(readFileSync(cached(hub, ONNX)).equals(readFileSync(real.onnxPath))).toBe(true);
});

test.each([
  [ONNX, (path) => truncateSync(path, 5e6)],
  [ONNX, (path) => writeFileSync(path, readFileSync(path).fill(7, 2e7, 2e7 + 8))],
  [TOKENIZER_FILE, (path) => writeFileSync(path, "")],
])("a damaged %s is never used, and is fetched again", async (file, damage) => {
  const hub = await standInHub();
  await classify(hub);
  const sound = readFileSync(cached(hub, file));
  damage(cached(hub, file));
  expect(await classify(hub, { HF_HUB_OFFLINE: "1" })).toMatchObject(refused(/HF_HUB_OFFLINE is set/));
  expect(await classify(hub)).toMatchObject(ANSWERED);
  expect(readFileSync(cached(hub, file)).equals(sound)).toBe(true);
});

test("with no network, one line gives the command that mends it", async () => {
  const [down, up] = [await standInHub(), await standInHub()];
  down.close();
  const failure = await classify(down);
  expect(failure).toMatchObject(refused(/^adtopic: cannot fetch Xenova.*ECONNREFUSED[^\n]*\n$/));
  const [, args] = failure.stderr.match(/"npx adtopic (.*)"/);
  await adtopic(down, args.split(" "), { HF_ENDPOINT: up.env.HF_ENDPOINT });
  expect(await classify(down)).toMatchObject(ANSWERED);
});

test("HF_TOKEN goes to the hub, and not to the store that it redirects to", async () => {
  const hub = await standInHub();
  await classify(hub, { HF_TOKEN: "secret" });
  expect(new Set(hub.requests.map(({ at, token }) => `${at} ${token}`))).toEqual(
    new Set(["hub Bearer secret", "store undefined"]),
  );
});

test("another encoder is recorded with its commit and its original's pooling, and works offline", async () => {
  const hub = await standInHub({
    "acme/export": { "config.json": { _name_or_path: "acme/original" } },
    "acme/original": { "1_Pooling/config.json": { pooling_mode_cls_token: true } },
  });
  const [docs, out] = [join(ROOT, "examples/labelled.csv"), scratch("own.model")];
  const build = (name) =>
    adtopic(hub, ["build", "--docs", docs, "--out", out, "--thorough", "--encoder", name]);
  expect(await build("acme/misspelt")).toMatchObject(refused(/acme\/misspelt.*shows no tokenizer/));
  expect(await build("acme/export")).toMatchObject({ status: 0 });
  hub.close();
  expect(await build("acme/export")).toMatchObject({ status: 0 });
  expect(JSON.parse((await adtopic(hub, ["info", "--model", out])).stdout).secondOpinion).toMatchObject({
    name: "acme/export",
    revision: DEFAULT_ENCODER.revision,
    checksum: DEFAULT_ENCODER.checksum,
    pooling: "cls",
  });
  const { stdout } = await adtopic(hub, ["classify", "--model", out, "--thorough", "--text", "beach hotel"]);
  expect(stdout).toMatch(/"Stays".*"secondOpinion"/);
});
