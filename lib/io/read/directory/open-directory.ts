import type { Input } from "../../bytes/input.js";
import type { Source } from "../../bytes/source.js";
import type { DirectoryEntry } from "./entry.js";

export interface DirectoryOptions {
  /** Keeps the branches of a Curlie or DMOZ dump that sort sites by language and place, and not by topic. */
  keepWorldAndRegional?: boolean;
}

/** The entries of a Curlie or DMOZ dump, or nothing if the input is neither. */
export async function openDirectory(
  source: Source,
  input: Input,
): Promise<AsyncIterable<DirectoryEntry[]> | undefined> {
  if (input.kind === "tar") return (await import("./curlie.js")).readCurlie(source, input);
  if (input.kind === "xml" && /<RDF\b/.test(input.head)) return (await import("./dmoz.js")).readDmoz(input);
  return undefined;
}

/** The names in a directory's path. There are none for the root, or for a branch that is left out. */
export function directoryPath(path: string, { keepWorldAndRegional }: DirectoryOptions): string[] {
  const names = path.split("/").flatMap((name) => name.replaceAll("_", " ").trim() || []);
  if (names[0] === "Top") names.shift();
  return !keepWorldAndRegional && (names[0] === "World" || names[0] === "Regional") ? [] : names;
}
