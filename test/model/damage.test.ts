import { once } from "node:events";
import {
  closeSync,
  copyFileSync,
  openSync,
  readFileSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { crc32 } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { buildModel, openModel } from "../../lib/index.js";
import { PACKAGE_ROOT } from "../../lib/package-root.js";
import { FORMAT_VERSION } from "../../lib/storage/container.js";
import { newFolder, succeed } from "../helpers.js";
import { ADS, answersOf, smallBuild } from "./small-models.js";

const original = join(newFolder(), "small.model");
beforeAll(() => buildModel(smallBuild("centroid", original)));

function copyOfModel() {
  const path = join(newFolder(), "copy.model");
  copyFileSync(original, path);
  return path;
}

function outcomeOfOpening(path, engine) {
  try {
    openModel(path, { engine }).close();
    return "opened";
  } catch (error) {
    return error.code;
  }
}

describe.each(["native", "ts"])("on the %s engine", (engine) => {
  test("every flipped byte is refused", () => {
    const path = copyOfModel();
    const descriptor = openSync(path, "r+");
    const outcomes = new Set();
    for (const [at, byte] of readFileSync(path).entries()) {
      writeSync(descriptor, Uint8Array.of(byte ^ (1 << (at % 8))), 0, 1, at);
      outcomes.add(outcomeOfOpening(path, engine));
      writeSync(descriptor, Uint8Array.of(byte), 0, 1, at);
    }
    closeSync(descriptor);
    expect([...outcomes]).toEqual(["MODEL_DAMAGED"]);
    expect(outcomeOfOpening(path, engine)).toBe("opened");
  });

  test("every cut is refused, and so is a byte too many", () => {
    const path = copyOfModel();
    const { length } = readFileSync(path);
    const outcomes = new Set();
    for (const size of [length + 1, ...Array.from({ length }, (_, cut) => length - 1 - cut)]) {
      truncateSync(path, size);
      outcomes.add(outcomeOfOpening(path, engine));
    }
    expect([...outcomes]).toEqual(["MODEL_DAMAGED"]);
  });

  test("a later format version is told from damage", () => {
    const path = copyOfModel();
    const bytes = readFileSync(path);
    bytes.writeUInt32LE(FORMAT_VERSION + 1, 12);
    bytes.writeUInt32LE(crc32(bytes.subarray(12)), 8);
    writeFileSync(path, bytes);
    expect(outcomeOfOpening(path, engine)).toBe("MODEL_TOO_NEW");
  });

  test.each([
    ["overwritten", (path) => writeFileSync(path, readFileSync(path).fill(0xff), { flag: "r+" })],
    ["truncated", (path) => truncateSync(path)],
  ])("a file that is %s while open does no harm", (_, spoil) => {
    const path = copyOfModel();
    const model = openModel(path, { engine });
    spoil(path);
    expect(answersOf(model)).toEqual(answersOf(openModel(original, { engine })));
  });

  test("users' worker threads open models, and may end with them open", async () => {
    const model = openModel(original, { engine });
    const expected = model.classifyBatch(ADS);
    const program = `
      const { parentPort, workerData: { root, path, engine, ads } } = require("node:worker_threads");
      const model = require(root).openModel(path, { engine });
      parentPort.postMessage(model.classifyBatch(ads));
      for (;;) model.classifyBatch(ads);`;
    const workerData = { root: PACKAGE_ROOT, path: original, engine, ads: ADS };
    const work = async () => {
      const worker = new Worker(program, { eval: true, workerData });
      const [results] = await once(worker, "message");
      await worker.terminate();
      return results;
    };
    expect(await Promise.all([work(), work(), work()])).toEqual([expected, expected, expected]);
    expect(model.classifyBatch(ADS)).toEqual(expected);
  });
});

describe("when the addon cannot load", () => {
  // node-gyp-build looks only there.
  const run = (...args) =>
    succeed(process.execPath, args, {
      cwd: PACKAGE_ROOT,
      env: { ...process.env, ADTOPIC_PREBUILD: newFolder() },
    });

  test("the TypeScript engine takes over, and says so once", () => {
    const { stdout, stderr } = run(
      "--eval",
      `const { openModel } = require("adtopic");
      const [first, second] = [openModel(process.argv[1]), openModel(process.argv[1])];
      second.classifyBatchAsync(["hotel"], { threads: 2 }).then(([{ categories }]) => console.log(first.info().engine, categories[0].id));`,
      original,
    );
    expect(stdout).toBe("ts c0\n");
    expect(stderr).toMatch(/^adtopic: using the slower TypeScript engine[^\n]*\n$/);
  });

  test("asking for the native engine fails", () => {
    const program = `try { require("adtopic").openModel(process.argv[1], { engine: "native" }) } catch ({ code }) { console.log(code) }`;
    expect(run("--eval", program, original)).toEqual({ stdout: "NATIVE_UNAVAILABLE\n", stderr: "" });
  });
});
