import { basename } from "node:path";
import { PATH_SEPARATOR, type TaxonomySource } from "../../taxonomy/category.js";
import { type Input, inputError, lineError, quote, type ReadOptions, readWhole } from "../bytes/input.js";
import { MAX_DEPTH, nestedTooDeep } from "../bytes/limits.js";
import type { Source } from "../bytes/source.js";
import { withPlainSpaces } from "../tables/cells.js";
import { columnKey } from "../tables/columns.js";
import { firstLines } from "../tables/header.js";
import type { DirectoryEntry } from "./directory/entry.js";
import { type DirectoryOptions, directoryPath, openDirectory } from "./directory/open-directory.js";
import type { Entry } from "./taxonomy/entry.js";
import { readPathList } from "./taxonomy/path-list.js";
import { recognizeScheme } from "./taxonomy/schemes.js";
import { isTaxonomyColumn, readTreeTable } from "./taxonomy/tree-table.js";

export interface TaxonomyOptions extends ReadOptions, DirectoryOptions {}

/** Reads a taxonomy as it is published. In the result, no two categories share a path or an id. */
export function readTaxonomy(source: Source, options: TaxonomyOptions = {}): Promise<TaxonomySource> {
  return readWhole(source, options, async (input) => {
    const directory = await openDirectory(source, input);
    const readEntries = hasHeader(input) ? readTreeTable : readPathList;
    const entries = await (directory ? fromDirectory(directory, options) : readEntries(input));
    if (entries.length === 0) throw inputError(input, "holds no categories");
    const scheme = recognizeScheme(entries, [firstLines(input.head)[0] ?? "", basename(input.name)]);
    const categories = distinct(input, entries, scheme !== undefined || directory !== undefined).map(
      ({ id, path }) => (id ? { id, path } : { path }),
    );
    return scheme ? { scheme, categories } : { categories };
  });
}

function hasHeader({ kind, head }: Input): boolean {
  if (kind !== "text" && kind !== "delimited") return kind !== "lines";
  return firstLines(head).some((line, index) => {
    const keys = line.split(/[\t,;|]/).flatMap((cell) => columnKey(cell) || []);
    const known = keys.filter(isTaxonomyColumn).length;
    // One known name may be a category called "Level" or "Label", except at the top of the file.
    const isOneEnough = index === 0 || (index < 4 && /^(path|category)$/.test(keys.join()));
    return known >= (isOneEnough ? 1 : 2);
  });
}

async function fromDirectory(
  blocks: AsyncIterable<DirectoryEntry[]>,
  options: DirectoryOptions,
): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const block of blocks) {
    for (const { id, url, path, line } of block)
      if (url === undefined) entries.push({ id, path: directoryPath(path, options), line });
  }
  return entries.filter(({ path }) => path.length > 0);
}

/** Drops repeats. A path with two ids, or the reverse, is an error; in a published file the later row is amended. */
function distinct(input: Input, entries: Entry[], isPublished: boolean): Entry[] {
  const byPath = new Map<string, Entry>();
  const byId = new Map<string | undefined, Entry>();
  const clash = ({ line }: Entry, problem: string, remedy: string) => {
    if (!isPublished) throw lineError(input, line, problem);
    input.notice(`line ${line}: ${problem}, so ${remedy}`);
  };
  for (const listed of entries) {
    let entry = { ...listed, path: listed.path.map(withPlainSpaces) };
    if (entry.path.length > MAX_DEPTH) throw nestedTooDeep(input, entry.line);
    let path = entry.path.join(PATH_SEPARATOR);
    const samePath = byPath.get(path);
    if (samePath && (samePath.id === entry.id || !entry.id)) continue;
    if (samePath) {
      clash(entry, `${quote(path)} has another id on line ${samePath.line}`, "its id is added to its name");
      entry = { ...entry, path: entry.path.with(-1, `${entry.path.at(-1)} (${entry.id})`) };
      path = entry.path.join(PATH_SEPARATOR);
    }
    const sameId = entry.id && byId.get(entry.id);
    if (sameId) {
      const problem = `the id ${entry.id} is already used on line ${sameId.line}`;
      clash(entry, problem, `${quote(path)} is read without one`);
    } else byId.set(entry.id, entry);
    byPath.set(path, sameId ? { ...entry, id: undefined } : entry);
  }
  return [...byPath.values()];
}
