// The built package, as users' programs and bundlers see it.
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { STARTER_MODEL } from "../../lib/assets.js";
import { PACKAGE_ROOT } from "../../lib/package-root.js";
import { BIN, newFolder, run, succeed } from "../helpers.js";
import { fixture, workbook } from "../io/helpers.js";

const node = (cwd, ...args) => succeed(process.execPath, args, { cwd });

function projectWith(files) {
  const folder = newFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(PACKAGE_ROOT, join(folder, "node_modules", "adtopic"), "junction");
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/** Needs the addon, the starter model, both kinds of threads and a dependency that loads on demand. */
const USES_EVERYTHING = `(async () => {
  const model = openModel();
  const [threaded] = await model.classifyBatchAsync(["Beach resort hotel"], { threads: 1 });
  await buildModel({ docs: "docs.csv", out: "own.model", vectors: false, threads: 2 });
  const own = openModel("own.model").classify("kitten");
  console.log(model.info().engine, threaded.categories[0].path[0], own.categories[0].path[0]);
})()`;
const DOCS = "category,title\nCats,kitten litter\nCats,kitten food\nCars,used sedan\nCars,sedan tyres\n";
const IMPORTS = 'import { buildModel, openModel } from "adtopic";';
const REQUIRES = 'const { buildModel, openModel } = require("adtopic");';

test.each([
  ["main.mjs", IMPORTS],
  ["main.cjs", REQUIRES],
])("works from %s", (name, head) => {
  const folder = projectWith({ [name]: head + USES_EVERYTHING, "docs.csv": DOCS });
  expect(node(folder, name)).toEqual({ stdout: "native Travel Cats\n", stderr: "" });
});

test("import and require give the same things, and all that the source exports", async () => {
  const folder = projectWith({
    "main.mjs": `import * as imported from "adtopic";
      import { createRequire } from "node:module";
      const required = createRequire(import.meta.url)("adtopic");
      console.log(Object.keys(required).filter((name) => imported[name] === required[name]).sort().join());`,
  });
  const names = Object.keys(await import("../../lib/index.js")).sort();
  expect(names).toContain("AdtopicError");
  expect(node(folder, "main.mjs").stdout.trim()).toBe(names.join());
});

test.each([
  ["node16", "node16"],
  ["esnext", "bundler"],
])("has types for import and require with module %s", (module, resolution) => {
  const source = `import { AdtopicError, openModel, type Result } from "adtopic";
    export const result: Result = openModel().classify({ title: "hotel" });
    export const code: string = new AdtopicError("BAD_INPUT", "").code;
    // @ts-expect-error
    openModel().classify("hotel", { top: "all" });`;
  const modules = join(PACKAGE_ROOT, "node_modules");
  node(
    projectWith({ "a.mts": source, "b.cts": source }),
    join(modules, "typescript/bin/tsc"),
    ...`--noEmit --strict --target es2022 --module ${module} --moduleResolution ${resolution}`.split(" "),
    ...["--types", "node", "--typeRoots", join(modules, "@types"), "a.mts", "b.cts"],
  );
});

describe.each([
  ["cjs", "out/app.cjs"],
  ["esm", "out/app.mjs"],
])("inside an esbuild bundle in %s", (format, outfile) => {
  function bundled(program) {
    const folder = projectWith({ "main.js": IMPORTS + program, "docs.csv": DOCS });
    const options = { bundle: true, platform: "node", format, outfile, absWorkingDir: folder };
    expect(buildSync({ entryPoints: ["main.js"], ...options }).warnings).toEqual([]);
    return folder;
  }

  test("finds the installed package", () => {
    expect(node(bundled(USES_EVERYTHING), outfile)).toEqual({ stdout: "native Travel Cats\n", stderr: "" });
  });

  test("without the package, still classifies with a given model, and says what else is missing", () => {
    const folder = bundled(`
      const model = openModel(process.argv[2]);
      console.log(model.info().engine, model.classify("Beach resort hotel").categories[0].path[0]);
      try { openModel(); } catch (error) { console.log(error.code, error.message); }
      model.classifyBatchAsync(["hotel"]).catch((error) => console.log(error.code, error.message));`);
    const elsewhere = newFolder();
    cpSync(join(folder, outfile), join(elsewhere, outfile));
    const { stdout, stderr } = node(elsewhere, outfile, STARTER_MODEL);
    expect(stdout.trim().split("\n")).toEqual([
      "ts Travel",
      expect.stringMatching(/^FILE_NOT_FOUND cannot read .*adtopic.assets.starter\.model/),
      expect.stringMatching(/^FILE_NOT_FOUND this needs the adtopic package installed at /),
    ]);
    expect(stderr).toMatch(/^adtopic: using the slower TypeScript engine[^\n]*\n$/);
  });
});

test("the bundles load every reader's dependencies", () => {
  const files = {
    "ads.xlsx": workbook({ Ads: [["title"], ["Beach resort hotel"]] }),
    "ads.json": '[\n{"title": "Beach resort hotel"}\n]',
    "ads.csv.gz": gzipSync("id,title\n1,<b>Beach resort</b> hotel &amp; spa\n"),
    "old.txt": Buffer.from("Beach resort hotel with a café, près de la plage\n", "latin1"),
    "feed.xml": readFileSync(fixture("merchant-feed.xml")),
  };
  const folder = projectWith({
    ...files,
    "page.html": "<html><body><article><p>We stayed at a beach resort hotel.</p></article></body></html>",
    "main.mjs": `const model = (await import(process.argv[2])).openModel();
      for (const file of ${JSON.stringify(Object.keys(files))})
        for await (const result of model.classifyStream(file)) console.log(JSON.stringify(result));`,
  });
  const source = join(PACKAGE_ROOT, "dist/index.js");
  const expected = node(folder, "main.mjs", pathToFileURL(source).href).stdout;
  expect(expected.match(/"Travel"/g)).toHaveLength(4);
  expect(node(folder, "main.mjs", "adtopic").stdout).toBe(expected);
  const printed = Object.keys(files).map((file) => node(folder, BIN, "classify", file).stdout);
  expect(printed.join("").match(/"path":[^\]]*/g)).toEqual(expected.match(/"path":[^\]]*/g));
  expect(node(folder, BIN, "match", "--ads", "ads.csv.gz", "page.html").stdout).toContain('"id":"1"');
});

describe("the bundled command", () => {
  test("gives what the compiled source gives, on threads too", () => {
    const ads = Array.from(
      { length: 60_000 },
      (_, row) => `a${row},Beach resort ${row} with a spa and car hire`,
    );
    const folder = projectWith({ "ads.csv": `id,title\n${ads.join("\n")}\n` });
    const classify = (program, threads) =>
      node(folder, program, "classify", "ads.csv", "--threads", threads).stdout;
    expect(classify(BIN, "2") === classify(join(PACKAGE_ROOT, "dist/cli/main.js"), "1")).toBe(true);
  });

  test("reports an error from a chunk that loads late in one line", () => {
    const folder = projectWith({ "docs.csv": "title\nno category here\n" });
    expect(run(["build", "--docs", "docs.csv", "--out", "m"], { cwd: folder })).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(/^adtopic: docs\.csv has no column "category"[^\n]*\n$/),
    });
  });
});
