/** A site or a category in the dump of a web directory. */
export interface DirectoryEntry {
  /** The category's path as the dump writes it: `Top/Arts/Art_History`. */
  readonly path: string;
  readonly line: number;
  /** Only a category has an id, and only a site has a URL. */
  readonly id?: string;
  readonly url?: string;
  readonly title?: string;
  readonly description?: string;
}
