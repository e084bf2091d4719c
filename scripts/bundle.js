// Bundles lib/ into the CommonJS files that ship. Node starts them far sooner than a tree of ES modules.
// What the source loads with `import()` becomes a chunk of its own, and stays unread until it is needed.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { isAbsolute, join } from "node:path";
import { build } from "rolldown";

const OUT = "dist/bundle";
const SOURCES = readdirSync("lib", { recursive: true }).filter((file) => file.endsWith(".ts"));

/** Small packages that every run needs. The others stay dependencies, and load on demand. */
const INLINED = ["commander", "flatqueue", "p-map", "porter2", "stopword"];

const isExternal = (id) => !id.startsWith(".") && !isAbsolute(id) && !INLINED.includes(id);

/** The entry points of worker threads and processes, under the names that they are started by. */
const THREADS = {
  model: "lib/api/worker.ts",
  build: "lib/build/worker.ts",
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

function bundle(folder, input, plugins = []) {
  return build({
    input,
    plugins,
    platform: "node",
    external: isExternal,
    resolve: { mainFields: ["module", "main"] },
    transform: {
      define: {
        "import.meta.filename": 'typeof __filename === "string" ? __filename : undefined',
      },
    },
    output: {
      dir: join(OUT, folder),
      format: "cjs",
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name].cjs",
      dynamicImportInCjs: false,
      // Threads find a task by its function's name.
      keepNames: true,
      comments: false,
    },
  });
}

/** Declarations that count as CommonJS serve both `import` and `require`. */
function copyDeclarations() {
  for (const file of SOURCES.map((source) => source.replace(/ts$/, "d.ts")))
    cpSync(join("dist", file), join(OUT, "types", file));
  writeFileSync(join(OUT, "types", "package.json"), JSON.stringify({ type: "commonjs" }));
}

function licenceOf(name) {
  const folder = join("node_modules", name);
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name}\n\n${readFileSync(join(folder, file), "utf8")}`;
}

rmSync(OUT, { recursive: true, force: true });
await bundle("cli", { adtopic: "lib/cli/main.ts" });
await bundle("library", { index: "lib/index.ts", "package-root": "lib/package-root.ts" }, [selfContained]);
await bundle("threads", THREADS);

copyDeclarations();
writeFileSync(join(OUT, "LICENSES.txt"), [...INLINED, "node-addon-api"].map(licenceOf).join("\n\n"));
