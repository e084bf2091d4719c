// Bundles lib/ into the CommonJS files that ship. Node starts them far sooner than a tree of ES modules.
// What the source loads with `import()` becomes a chunk of its own, and stays unread until it is needed.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { isAbsolute, join, resolve } from "node:path";
import { build } from "rolldown";
import { licencesOf } from "./licences.js";

const OUT = "dist/bundle";
const SOURCES = readdirSync("lib", { recursive: true }).filter((file) => file.endsWith(".ts"));

const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));

/** Small packages that every run needs. The others load on demand. */
const INLINED = ["commander", "flatqueue", "p-map", "porter2", "stopword"];

const isOwn = (id) => id.startsWith(".") || isAbsolute(id);
const isInstalled = (id) =>
  isBuiltin(id) || id.match(/^(@[^/]+\/)?[^/]+/)[0] in { ...dependencies, ...peerDependencies };

/** The packages, or their subpaths, that the bundles look for in dist/bundle/packages. */
const converted = new Set();
/** Every file that some of the bundles' code comes from. */
const bundledFiles = new Set();

/**
 * Where the bundles load a package from. Before Node 22.12, `require` refuses an ES module. So a package that is
 * one, or requires one, is a development dependency, and ships converted to CommonJS. `imports` in package.json
 * leads to it.
 */
function locationOf(id) {
  if (isInstalled(id)) return id;
  converted.add(id);
  return `#packages/${id}`;
}

const externalPackages = {
  name: "external-packages",
  resolveId: (id, importer) =>
    importer && !isOwn(id) && !INLINED.includes(id) ? { id: locationOf(id), external: true } : null,
  renderChunk: (code) =>
    code.replace(/(\brequireDependency\)?\(")([^"]+)/g, (_, call, id) => call + locationOf(id)),
};

/** The entry points of worker threads and processes, under the names that they are started by. */
const THREADS = {
  model: "lib/api/worker.ts",
  build: "lib/build/worker.ts",
  encoder: "lib/encoder/worker.ts",
  "server-thread": "lib/server/thread.ts",
  "server-process": "lib/server/worker.ts",
};

/** Leaves a user's bundler nothing outside the library to follow, as `require` fails in its ES module output. */
const selfContained = {
  name: "self-contained",
  renderChunk: (code) =>
    code.replace(/\brequire\("([^."][^"]*)"\)/g, (_, name) =>
      isBuiltin(name)
        ? `process.getBuiltinModule("${name}")`
        : `require("./package-root.cjs").requireDependency("${name}")`,
    ),
};

async function bundle(folder, input, plugins) {
  const { output } = await build({
    input,
    plugins,
    platform: "node",
    resolve: { mainFields: ["module", "main"] },
    transform: {
      define: {
        "import.meta.filename": 'typeof __filename === "string" ? __filename : undefined',
      },
    },
    output: {
      dir: join(OUT, folder),
      format: "cjs",
      exports: "named",
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name].cjs",
      dynamicImportInCjs: false,
      // Threads find a task by its function's name.
      keepNames: true,
      comments: false,
    },
  });
  for (const { modules } of output)
    for (const [file, { renderedLength }] of Object.entries(modules))
      if (renderedLength > 0) bundledFiles.add(file);
}

/** Declarations that count as CommonJS serve both `import` and `require`. */
function copyDeclarations() {
  for (const file of SOURCES.map((source) => source.replace(/ts$/, "d.ts")))
    cpSync(join("dist", file), join(OUT, "types", file));
  writeFileSync(join(OUT, "types", "package.json"), JSON.stringify({ type: "commonjs" }));
}

rmSync(OUT, { recursive: true, force: true });
await bundle("cli", { adtopic: "lib/cli/main.ts" }, [externalPackages]);
await bundle("library", { index: "lib/index.ts", "package-root": "lib/package-root.ts" }, [
  externalPackages,
  selfContained,
]);
await bundle("threads", THREADS, [externalPackages]);
await bundle("packages", Object.fromEntries(Array.from(converted, (id) => [id, id])));

copyDeclarations();
// These go into every bundle as helpers, and into the addon as headers.
const alsoShipped = ["rolldown", "node-addon-api"].map((name) =>
  resolve("node_modules", name, "package.json"),
);
writeFileSync(join(OUT, "LICENSES.txt"), licencesOf([...bundledFiles, ...alsoShipped]));
