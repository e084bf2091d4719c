import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { AdtopicError } from "./errors.js";

/** This file's path, or the running script's in a user's bundle that has no `import.meta.filename`. */
function whereabouts(): string {
  const [, program = ""] = process.argv;
  return (
    import.meta.filename ?? (existsSync(program) ? realpathSync(program) : join(process.cwd(), "[eval]"))
  );
}

function findRoot(): string {
  try {
    return dirname(createRequire(whereabouts()).resolve("adtopic/package.json"));
  } catch {
    // A user's bundle cannot resolve the package. Assume the usual place, so that later errors name that path.
    return join(dirname(whereabouts()), "node_modules", "adtopic");
  }
}

/** The installed package's folder, which holds the addon, the compiled workers and the built-in data. */
export const PACKAGE_ROOT: string = findRoot();

/** The installed package's name, version, description and folder. */
export function packageInfo(): { name: string; version: string; description: string; root: string } {
  const { name, version, description } = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8"));
  return { name, version, description, root: PACKAGE_ROOT };
}

/** Loads a dependency from beside the installed package. Bundlers do not follow it, and it is faster than `import`. */
export function requireDependency<Exports>(name: string): Exports {
  const manifest = join(PACKAGE_ROOT, "package.json");
  if (!existsSync(manifest)) {
    throw new AdtopicError("FILE_NOT_FOUND", `this needs the adtopic package installed at ${PACKAGE_ROOT}`);
  }
  return createRequire(manifest)(name);
}

/** Whether an optional dependency is installed. Nothing of it is loaded. */
export function hasDependency(name: string): boolean {
  try {
    return Boolean(createRequire(join(PACKAGE_ROOT, "package.json")).resolve(name));
  } catch {
    return false;
  }
}
