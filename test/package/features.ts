// Uses every feature that loads a dependency, a thread or the addon, so that runtimes can be compared.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { newFolder, ROOT, succeed } from "../helpers.js";
import { fixture, workbook } from "../io/helpers.js";

const PAGE =
  "<html><body><article><p>We stayed at a beach resort hotel &amp; spa.</p></article></body></html>";
const ADS = {
  "ads.csv.gz": gzipSync("id,title\n1,<b>Beach resort</b> hotel &amp; spa\n"),
  "ads.json": '[\n{"title": "Beach resort hotel"}\n]',
  "ads.xlsx": workbook({ Ads: [["title"], ["Beach resort hotel"]] }),
  "feed.xml": readFileSync(fixture("merchant-feed.xml")),
  "old.txt": Buffer.from("Beach resort hotel with a café, près de la plage\n", "latin1"),
};

/** Follows a line that defines `adtopic`. */
const PROGRAM = `(async () => {
  const print = (value) => console.log(JSON.stringify(value));
  const model = adtopic.openModel();
  print(model.info().engine);
  for (const file of ${JSON.stringify(Object.keys(ADS))})
    for await (const result of model.classifyStream(file)) print(result);
  print(await model.classifyBatchAsync(["Beach resort hotel"], { threads: 2 }));
  print((await model.indexAds("ads.csv.gz")).match({ html: ${JSON.stringify(PAGE)} }));
  model.close();
  await adtopic.buildModel({ docs: "docs.csv", out: "own.model", vectors: false, threads: 2 });
  for (const options of [{ inPlace: true }, { engine: "ts" }])
    print(await adtopic.openModel("own.model", options).classifyBatchAsync(["kitten"], { threads: 1 }));
})()`;

const FILES = {
  ...ADS,
  "docs.csv": "category,title\nCats,kitten litter\nCats,kitten food\nCars,used sedan\nCars,sedan tyres\n",
  // Long enough for worker threads to start.
  "many.csv": `title\n${`${"Beach resort hotel with a spa. ".repeat(40)}\n`.repeat(2500)}`,
  "page.html": PAGE,
  "main.mjs": `import * as adtopic from "adtopic";${PROGRAM}`,
  "main.cjs": `const adtopic = require("adtopic");${PROGRAM}`,
  "package.json": "{}",
};

const COMMANDS = [
  ...Object.keys(ADS).map((file) => `classify ${file}`),
  "classify many.csv --threads 2 --format csv",
  "classify ads.json --out topics.parquet",
  "classify topics.parquet --column category",
  "classify ads.json --out topics.xlsx",
  "classify topics.xlsx --column category",
  "match --ads ads.csv.gz page.html",
  "screen ads.csv.gz --block IAB9-9 alcohol --cattax 1",
  "build --docs docs.csv --out own.model --no-vectors --threads 2",
  "classify --model own.model --text kitten",
];

async function served([program, ...args], cwd) {
  const server = spawn(program, args, { cwd, timeout: 100_000, killSignal: "SIGKILL" });
  const exited = once(server, "exit");
  const log = [];
  const answers = [];
  try {
    for await (const line of createInterface(server.stderr)) {
      const [, url] = line.match(/listening on (\S+)/) ?? [];
      log.push(line);
      if (!url) continue;
      const ask = async (path, body?) => {
        const response = await fetch(url + path, { method: body ? "POST" : "GET", body });
        const text = await response.text();
        expect(response.status, `${path} ${text}`).toBe(200);
        return text;
      };
      answers.push(
        await ask("/v1/classify", '{"ads":["Beach resort hotel"]}'),
        await ask("/v1/classify/file?name=ads.xlsx", ADS["ads.xlsx"]),
        await ask("/v1/match", JSON.stringify({ page: { html: PAGE } })),
        await ask("/openapi.json"),
      );
      expect(await ask("/metrics")).toContain("adtopic_requests_total");
      server.kill("SIGTERM");
    }
    expect(await exited, log.join("\n")).toEqual([0, null]);
    return answers;
  } finally {
    server.kill("SIGKILL");
  }
}

/** What the package in `root` gives when `runtime`, a program and its first arguments, runs it. */
export async function useEverything(runtime, { root = ROOT } = {}) {
  const cwd = newFolder();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(root, join(cwd, "node_modules", "adtopic"), "junction");
  for (const [name, contents] of Object.entries(FILES)) writeFileSync(join(cwd, name), contents);
  const command = (line) => [...runtime, join(root, "dist/bundle/cli/adtopic.cjs"), ...line.split(" ")];
  const printed = ([program, ...args]) => succeed(program, args, { cwd, timeout: 100_000 }).stdout;

  const results = {};
  for (const file of ["main.mjs", "main.cjs"]) results[file] = printed([...runtime, file]);
  for (const line of COMMANDS) results[line] = printed(command(line));
  for (const line of [1, 2].map((workers) => `serve --port 0 --ads ads.csv.gz --workers ${workers}`))
    results[line] = await served(command(line), cwd);
  return results;
}
