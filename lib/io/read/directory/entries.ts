/** What the dump of a web directory holds. Paths are as written there: `Top/Arts/Art_History`. */
export interface DirectoryBlock {
  readonly categories: { id?: string; path: string; description: string; line: number }[];
  readonly sites: { path: string; title: string; description: string; url: string; line: number }[];
}

export interface DirectoryOptions {
  /** Keeps the branches of a Curlie or DMOZ dump that sort sites by language and place, and not by topic. */
  keepWorldAndRegional?: boolean;
}

/** The names in a directory's path. There are none for the root, or for a branch that is left out. */
export function directoryPath(path: string, { keepWorldAndRegional }: DirectoryOptions): string[] {
  const names = path
    .replaceAll("_", " ")
    .split("/")
    .map((name) => name.trim())
    .filter(Boolean);
  if (names[0] === "Top") names.shift();
  return !keepWorldAndRegional && (names[0] === "World" || names[0] === "Regional") ? [] : names;
}
