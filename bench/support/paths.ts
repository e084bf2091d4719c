import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const ROOT = join(import.meta.dirname, "..", "..");

export const BIN: string = join(
  ROOT,
  JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).bin.adtopic,
);
/** The public corpora, which are not part of the project. */
export const DATA: string = process.env.ADTOPIC_DATA ?? join(ROOT, "..", "shared", "data");
export const HAS_DATA: boolean = existsSync(DATA);
export const CORPORA = ["naics-2012", "odp-2level", "mwpd-gs1", "wordnet-nouns"];

/** A place for inputs and models that outlasts the run. */
export function cached(name: string): string {
  const folder = join(tmpdir(), "adtopic-bench");
  mkdirSync(folder, { recursive: true });
  return join(folder, name);
}

let temporaryFolder: string | undefined;

/** A place for files that go when the run ends. */
export function temporary(name: string): string {
  if (temporaryFolder === undefined) {
    const folder = mkdtempSync(join(tmpdir(), "adtopic-bench-"));
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    temporaryFolder = folder;
  }
  return join(temporaryFolder, name);
}
