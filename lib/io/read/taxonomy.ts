import { basename } from "node:path";
import { AdtopicError } from "../../errors.js";
import { PATH_SEPARATOR, type TaxonomySource } from "../../taxonomy/category.js";
import { type Input, lineError, quote, type ReadOptions, readWhole } from "../bytes/input.js";
import { MAX_DEPTH, nestedTooDeep } from "../bytes/limits.js";
import type { Source } from "../bytes/source.js";
import { columnKey, withPlainSpaces } from "../tables/cells.js";
import { firstLines } from "../tables/header.js";
import { type DirectoryBlock, type DirectoryOptions, directoryPath } from "./directory/entries.js";
import { openDirectory } from "./directory.js";
import type { Entry } from "./taxonomy/entry.js";
import { readPathList } from "./taxonomy/path-list.js";
import { recognizeScheme } from "./taxonomy/schemes.js";
import { isTaxonomyColumn, readTreeTable } from "./taxonomy/tree-table.js";

export interface TaxonomyOptions extends ReadOptions, DirectoryOptions {}

/** Reads a taxonomy as it is published. In the result, no two categories share a path or an id. */
export function readTaxonomy(source: Source, options: TaxonomyOptions = {}): Promise<TaxonomySource> {
  return readWhole(source, options, async (input) => {
    const directory = await openDirectory(source, input);
    const entries = await (directory
      ? fromDirectory(directory, options)
      : hasHeader(input)
        ? readTreeTable(input)
        : readPathList(input));
    if (entries.length === 0) throw new AdtopicError("BAD_INPUT", `${input.name} holds no categories`);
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
    const keys = line
      .split(/[\t,;|]/)
      .map(columnKey)
      .filter(Boolean);
    const known = keys.filter(isTaxonomyColumn).length;
    // A category may be called "Level" or "Label", but not on the first line, and not beside "id".
    return (
      known >= 2 || (known === 1 && (index === 0 || (index < 4 && /^(path|category)$/.test(keys.join()))))
    );
  });
}

async function fromDirectory(
  blocks: AsyncIterable<DirectoryBlock>,
  options: DirectoryOptions,
): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const { categories } of blocks) {
    for (const { id, path, line } of categories)
      entries.push({ id, path: directoryPath(path, options), line });
  }
  return entries.filter(({ path }) => path.length > 0);
}

/** A clash is an error in a user's file. In a published one, which they cannot mend, the later row gives way. */
function distinct(input: Input, entries: Entry[], isPublished: boolean): Entry[] {
  const byPath = new Map<string, Entry>();
  const byId = new Map<string | undefined, Entry>();
  const clash = ({ line }: Entry, problem: string, remedy: string) => {
    if (!isPublished) throw lineError(input, line, problem);
    input.notice(`line ${line}: ${problem}, so ${remedy}`);
  };
  for (const listed of entries) {
    let entry = { ...listed, path: listed.path.map(withPlainSpaces) };
    if (entry.path.length > MAX_DEPTH) throw nestedTooDeep(`${input.name}, line ${entry.line}`);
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
      clash(
        entry,
        `the id ${entry.id} is already used on line ${sameId.line}`,
        `${quote(path)} is read without one`,
      );
    } else {
      byId.set(entry.id, entry);
    }
    byPath.set(path, sameId ? { ...entry, id: undefined } : entry);
  }
  return [...byPath.values()];
}
