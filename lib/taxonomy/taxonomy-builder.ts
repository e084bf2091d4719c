import { appendTo } from "../arrays.js";
import { AdtopicError } from "../errors.js";
import { packTexts } from "../text/text-batch.js";
import { type Category, PATH_SEPARATOR, type TaxonomySource } from "./category.js";
import { MAX_LEVELS, pathKey, ROOT, splitPath, Taxonomy } from "./taxonomy.js";

interface Entry {
  readonly label: string;
  readonly name: string;
  readonly parent: number;
  id?: string;
  codes?: Category["codes"];
}

/** Gathers a tree from a taxonomy file and from documents' labels. Entries are numbered as they are met. */
export class TaxonomyBuilder {
  private readonly entries: Entry[] = [];
  /** By the parent's number and the name in lower case: spellings that differ only in case are one category. */
  private readonly byName = new Map<string, number>();
  private readonly byId = new Map<string, number>();
  private readonly byLabel = new Map<string, number>();
  private readonly byLastName = new Map<string, number[]>();

  constructor(private readonly source?: TaxonomySource) {
    for (const { id, path, codes } of source?.categories ?? []) {
      const number = this.addPath(path);
      const entry = this.entries[number];
      entry.id ??= id;
      entry.codes ??= codes;
      if (id !== undefined) this.byId.set(id, number);
    }
  }

  /** The entry for a document's label. With a taxonomy file, the label must name one of its categories. */
  resolve(label: string): number {
    let entry = this.byLabel.get(label);
    if (entry === undefined) {
      entry = this.source ? this.findListed(label) : this.addPath(splitPath(label));
      this.byLabel.set(label, entry);
    }
    return entry;
  }

  /** Whether a label names one category of the taxonomy file. */
  isListed(label: string): boolean {
    return this.byLabel.has(label) || this.candidates(label).length === 1;
  }

  /** The finished tree, and each entry's node in it. */
  finish(): { taxonomy: Taxonomy; nodeOfEntry: Uint32Array } {
    const order = this.entries.map((_, entry) => entry);
    order.sort((left, right) => (this.entries[left].label < this.entries[right].label ? -1 : 1));
    const nodeOfEntry = new Uint32Array(order.length);
    order.forEach((entry, node) => {
      nodeOfEntry[entry] = node;
    });

    const entries = order.map((entry) => this.entries[entry]);
    const hasOwnIds = this.byId.size > 0;
    const schemes = [...new Set(entries.flatMap(({ codes }) => Object.keys(codes ?? {})))].sort();
    const taxonomy = new Taxonomy({
      scheme: this.source?.scheme,
      parents: Int32Array.from(entries, ({ parent }) => (parent === ROOT ? ROOT : nodeOfEntry[parent])),
      names: packTexts(entries.map(({ name }) => name)),
      // Beside the user's ids, a generated number could collide with one, so the path serves instead.
      ids: packTexts(entries.map(({ id, label }, node) => id ?? (hasOwnIds ? label : String(node + 1)))),
      hasOwnIds,
      codes: schemes.map((scheme) => ({
        scheme,
        ids: packTexts(entries.map(({ codes }) => codes?.[scheme] ?? "")),
      })),
    });
    return { taxonomy, nodeOfEntry };
  }

  private addPath(path: readonly string[]): number {
    if (path.length === 0) throw new AdtopicError("BAD_INPUT", "a category has no name");
    if (path.length > MAX_LEVELS) {
      throw new AdtopicError(
        "LIMIT_EXCEEDED",
        `a category under "${path[0]}" is over ${MAX_LEVELS} levels deep`,
      );
    }
    return path.reduce((parent, name) => {
      const key = childKey(parent, name);
      let entry = this.byName.get(key);
      if (entry === undefined) {
        const label = parent === ROOT ? name : this.entries[parent].label + PATH_SEPARATOR + name;
        entry = this.entries.push({ label, name, parent }) - 1;
        this.byName.set(key, entry);
        if (this.source) appendTo(this.byLastName, pathKey([name]), entry);
      }
      return entry;
    }, ROOT);
  }

  /** The entry with this id or path, or else all those with this name. */
  private candidates(label: string): number[] {
    const found =
      this.byId.get(label) ??
      splitPath(label).reduce<number | undefined>(
        (parent, name) => this.byName.get(childKey(parent, name)),
        ROOT,
      );
    return found !== undefined && found !== ROOT ? [found] : (this.byLastName.get(pathKey([label])) ?? []);
  }

  private findListed(label: string): number {
    const named = this.candidates(label);
    if (named.length === 1) return named[0];
    const problem =
      named.length > 1
        ? `is the name of ${named.length} categories; give its path or id`
        : "is not in the taxonomy";
    throw new AdtopicError("UNKNOWN_CATEGORY", `the label ${JSON.stringify(label)} ${problem}`);
  }
}

function childKey(parent: number | undefined, name: string): string {
  return `${parent} ${pathKey([name])}`;
}
