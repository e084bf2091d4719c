import type { Input } from "../bytes/input.js";
import type { Source } from "../bytes/source.js";
import type { DirectoryBlock } from "./directory/entries.js";

/** The entries of a Curlie or DMOZ dump, or nothing if the input is neither. */
export async function openDirectory(
  source: Source,
  input: Input,
): Promise<AsyncIterable<DirectoryBlock> | undefined> {
  if (input.kind === "tar") return (await import("./directory/curlie.js")).readCurlie(source, input);
  if (input.kind === "xml" && /<RDF\b/.test(input.head))
    return (await import("./directory/dmoz.js")).readDmoz(input);
  return undefined;
}
