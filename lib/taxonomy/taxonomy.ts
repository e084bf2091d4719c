import { normalize } from "../text/analyzer.js";
import { type TextBatch, textAt } from "../text/text-batch.js";
import { type Category, PATH_SEPARATOR } from "./category.js";

/** The parent of a top-level category. */
export const ROOT = -1;
export const MAX_LEVELS = 64;

/** A tree whose nodes are numbered in the order of their paths, as strings: a parent comes before its children. */
export interface TaxonomyData {
  readonly scheme?: string;
  readonly parents: Int32Array;
  readonly names: TextBatch;
  readonly ids: TextBatch;
  /** Whether the ids are the user's, and so may stand for categories in labels. */
  readonly hasOwnIds: boolean;
  /** For each other taxonomy, every node's id in it, or an empty string. */
  readonly codes: readonly { readonly scheme: string; readonly ids: TextBatch }[];
  /**
   * More ids that block each node, parted by spaces: of IAB Content 1.0, the first of which its ads are declared as,
   * and then of Ad Product 2.0.
   */
  readonly furtherIds?: TextBatch;
}

/** The names of a path as people write it, with or without spaces around ">". "Size >10" is one name. */
export function splitPath(label: string): string[] {
  return label
    .split(/ > |>(?![\d=])/)
    .map((name) => name.trim().replace(/\s+/g, " "))
    .filter((name) => name !== "");
}

/** A path's key for look-ups that ignore letter case and Unicode normal form. */
export function pathKey(path: readonly string[]): string {
  return normalize(path.join(PATH_SEPARATOR)).toLowerCase();
}

export class Taxonomy {
  readonly size: number;
  readonly parents: Int32Array;
  /** 1 for a top-level category. */
  readonly depths: Uint8Array;
  readonly levels: number = 0;
  readonly childCounts: Uint32Array;
  private readonly categories: (Category | undefined)[];
  private nodesByName?: Map<string, number | undefined>;
  private childLists?: number[][];
  private index?: { paths: Map<string, number>; ids: Map<string, number> };

  constructor(readonly data: TaxonomyData) {
    this.parents = data.parents;
    this.size = data.parents.length;
    this.depths = new Uint8Array(this.size);
    this.childCounts = new Uint32Array(this.size);
    this.categories = new Array(this.size).fill(undefined);
    for (let node = 0; node < this.size; node++) {
      const parent = this.parents[node];
      this.depths[node] = parent === ROOT ? 1 : this.depths[parent] + 1;
      this.levels = Math.max(this.levels, this.depths[node]);
      if (parent !== ROOT) this.childCounts[parent]++;
    }
  }

  /** A node as users see it. The object is frozen, since every result shares it. */
  category(node: number): Category {
    this.categories[node] ??= this.describe(node);
    return this.categories[node];
  }

  categoryOrNull(node: number): Category | null {
    return node === ROOT ? null : this.category(node);
  }

  name(node: number): string {
    return textAt(this.data.names, node);
  }

  /** The node and its ancestors, from the top level down. */
  lineage(node: number): number[] {
    const nodes: number[] = [];
    for (let at = node; at !== ROOT; at = this.parents[at]) nodes.push(at);
    return nodes.reverse();
  }

  /** The children of a node, or of `ROOT`, in order. */
  children(node: number): readonly number[] {
    if (!this.childLists) {
      const lists = Array.from({ length: this.size + 1 }, (): number[] => []);
      for (let child = 0; child < this.size; child++) lists[this.parents[child] + 1].push(child);
      this.childLists = lists;
    }
    return this.childLists[node + 1];
  }

  /** Whether `node` is `ancestor` or lies below it. */
  contains(ancestor: number, node: number): boolean {
    return this.commonAncestor(ancestor, node) === ancestor;
  }

  /** Whether either node contains the other. */
  areOnOnePath(first: number, second: number): boolean {
    return this.commonAncestor(first, second) === Math.min(first, second);
  }

  /** The lowest common ancestor, which may be either node, or `ROOT`. */
  commonAncestor(first: number, second: number): number {
    let [left, right] = [first, second];
    while (left !== right) {
      if (left > right) left = this.parents[left];
      else right = this.parents[right];
    }
    return left;
  }

  depth(node: number): number {
    return node === ROOT ? 0 : this.depths[node];
  }

  /** The node with this path, in any letter case, or else with this id. */
  find(label: string): number | undefined {
    return this.findPath(splitPath(label)) ?? this.findId(label.trim());
  }

  findPath(path: readonly string[]): number | undefined {
    const { paths } = this.lookUp();
    return paths.get(path.join(PATH_SEPARATOR)) ?? paths.get(pathKey(path));
  }

  /** The one node with this name, in any letter case. */
  findName(name: string): number | undefined {
    if (!this.nodesByName) {
      this.nodesByName = new Map();
      for (let node = 0; node < this.size; node++) {
        const key = pathKey([this.name(node)]);
        this.nodesByName.set(key, this.nodesByName.has(key) ? undefined : node);
      }
    }
    return this.nodesByName.get(pathKey([name]));
  }

  findId(id: string): number | undefined {
    return this.lookUp().ids.get(id);
  }

  private lookUp(): NonNullable<Taxonomy["index"]> {
    if (this.index) return this.index;
    const paths = new Map<string, number>();
    const ids = new Map<string, number>();
    const labels: string[] = [];
    for (let node = 0; node < this.size; node++) {
      const parent = this.parents[node];
      labels.push(parent === ROOT ? this.name(node) : labels[parent] + PATH_SEPARATOR + this.name(node));
      paths.set(pathKey([labels[node]]), node);
      ids.set(textAt(this.data.ids, node), node);
    }
    for (let node = 0; node < this.size; node++) paths.set(labels[node], node);
    this.index = { paths, ids };
    return this.index;
  }

  private describe(node: number): Category {
    const parent = this.parents[node];
    const path = Object.freeze([...(parent === ROOT ? [] : this.category(parent).path), this.name(node)]);
    const id = textAt(this.data.ids, node);
    // The general case below gives the same object. This shortcut spares V8 a recompilation in long runs.
    if (this.data.codes.length === 0) return Object.freeze({ id, path });
    const codes = this.data.codes
      .map(({ scheme, ids }) => [scheme, textAt(ids, node)])
      .filter(([, code]) => code);
    return Object.freeze(
      codes.length > 0 ? { id, path, codes: Object.freeze(Object.fromEntries(codes)) } : { id, path },
    );
  }
}
