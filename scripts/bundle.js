// Bundles lib/ into the CommonJS files that ship. Node starts them far sooner than a tree of ES modules.
// What the source loads with `import()` becomes a chunk of its own, and stays unread until it is needed.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { isAbsolute, join } from "node:path";
import { build } from "rolldown";
import { cacheBytecode } from "./steps.js";

const OUT = "dist/bundle";
const SOURCES = readdirSync("lib", { recursive: true }).filter((file) => file.endsWith(".ts"));

/** Small packages that every run needs. The others stay dependencies, and load on demand. */
const INLINED = ["commander", "flatqueue", "porter2", "stopword"];

const isExternal = (id) => !id.startsWith(".") && !isAbsolute(id) && !INLINED.includes(id);

/** The modules that the source names for worker threads, as in "bulk/thread.js". */
function threadModules() {
  const names = SOURCES.flatMap((file) => [
    ...readFileSync(join("lib", file), "utf8").matchAll(/"(\w[\w/-]*)\.js"/g),
  ])
    .map(([, name]) => name)
    .filter((name) => existsSync(`lib/${name}.ts`));
  return Object.fromEntries(names.sort().map((name) => [name, `lib/${name}.ts`]));
}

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

/** Commander asks for these at once. The first opens all three standard streams; the second it never uses here. */
const lighterCommander = {
  name: "lighter-commander",
  transform: (code, id) =>
    id.includes("commander")
      ? code
          .replace("require('node:process')", "globalThis.process")
          .replace("require('node:child_process')", "{}")
      : undefined,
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
        IS_BUNDLED: "true",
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
await bundle("cli", { main: "lib/cli/main.ts" }, [lighterCommander]);
await bundle("library", { index: "lib/index.ts", "package-root": "lib/package-root.ts" }, [selfContained]);
await bundle("threads", threadModules());
cpSync("scripts/launcher.cjs", join(OUT, "cli", "adtopic.cjs"));
copyDeclarations();
writeFileSync(join(OUT, "LICENSES.txt"), [...INLINED, "node-addon-api"].map(licenceOf).join("\n\n"));
await cacheBytecode();
