// What each entry of a block list stands for in a model: categories, flags or both.
import { appendTo, range } from "../arrays.js";
import { AdtopicError } from "../errors.js";
import {
  AD_PRODUCT_2,
  CONTENT_1,
  cattaxOf,
  describeCattax,
  isContentId,
  schemeOf,
} from "../taxonomy/cattax.js";
import { requireCategory } from "../taxonomy/require-category.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import { textAt } from "../text/text-batch.js";
import { iabAncestors } from "./iab-tree.js";
import { STARTER_FLAGS } from "./starter-flags.js";

export interface Target {
  /** Classes whose ads lie in it. */
  readonly inside: ReadonlySet<number>;
  /** Those, and the broader classes whose ads may. */
  readonly wider: ReadonlySet<number>;
  readonly flags: readonly number[];
}

/** A model's classes by their ids in one IAB taxonomy. All ids are in lower case. */
interface IabIndex {
  readonly ancestors: Map<string, readonly string[]>;
  readonly at: Map<string, number[]>;
  readonly atOrBelow: Map<string, number[]>;
}

const MAX_CACHED = 8192;

export class Targets {
  private readonly cache = new Map<string, Target>();
  private readonly indexes = new Map<string, IabIndex>();

  constructor(
    private readonly taxonomy: Taxonomy,
    private readonly flags: readonly string[],
  ) {}

  /** Throws `UNKNOWN_CATEGORY` for an entry that the model cannot enforce. */
  of(label: string, cattax: number | undefined): Target {
    const key = `${cattax} ${label}`;
    let target = this.cache.get(key);
    if (!target) {
      target = this.resolve(label, cattax);
      if (this.cache.size === MAX_CACHED) this.cache.clear();
      this.cache.set(key, target);
    }
    return target;
  }

  /** The number of the flag with this name, or -1. */
  flagNamed(label: string): number {
    return this.flags.indexOf(flagName(label));
  }

  private resolve(label: string, cattax: number | undefined): Target {
    const [flag, id] = [this.flagNamed(label), label.trim().toLowerCase()];
    const node = cattax === undefined ? this.taxonomy.find(label) : undefined;
    if (flag >= 0) {
      // A flag already reads the category that stands for it. Another of the same name is blocked too.
      const nodes = node === undefined || node === this.homeOf(flag) ? [] : [node];
      return this.target(this.subtree(nodes), nodes, [flag]);
    }
    if (cattax !== undefined) return this.byId(label, cattax);
    if (node === undefined && isContentId(id)) return this.byId(label, 1);
    const nodes = [this.categoryNamed(label)];
    return this.target(this.subtree(nodes), nodes, []);
  }

  private categoryNamed(label: string): number {
    try {
      return requireCategory(this.taxonomy, label);
    } catch (error) {
      if (this.flags.length > 0) (error as Error).message += `; the flags are ${this.flags.join(", ")}`;
      throw error;
    }
  }

  /** IAB's own tree decides what lies under an id, since the model's may file those categories anywhere. */
  private byId(label: string, cattax: number): Target {
    const [scheme = "", id] = [schemeOf(cattax), label.trim().toLowerCase()];
    const { ancestors, at, atOrBelow } = this.indexOf(scheme);
    const ownIds = (flag: number): readonly string[] => STARTER_FLAGS[this.flags[flag]]?.[scheme] ?? [];
    const flags = range(this.flags.length).filter((flag) => ownIds(flag).includes(id));
    const inside = atOrBelow.get(id) ?? [];
    // Content 1.0's children do not cover their parent, so a class with the parent's id need not hold such ads.
    const above = scheme === CONTENT_1 ? [] : (ancestors.get(id) ?? []).flatMap((own) => at.get(own) ?? []);
    if (inside.length > 0) {
      // Swimwear has the ids of adult content as further ones, which must not cast doubt on all clothes.
      const declared = [...at].flatMap(([own, nodes]) =>
        own === id || ancestors.get(own)?.includes(id) ? nodes : [],
      );
      const nodes = this.subtree(inside, (node) => this.idsOf(node, scheme).length === 0);
      return this.target(nodes, [...above, ...declared], flags);
    }
    // The model is too coarse to tell this id from its parent, so the parent goes too.
    if (above.length + flags.length > 0) return this.target(above, above, flags);

    const schemes = [
      this.taxonomy.data.scheme ?? "",
      ...this.taxonomy.data.codes.map((own) => own.scheme),
      CONTENT_1,
    ];
    const offered = [...new Set(schemes)].flatMap(
      (own) => (this.indexOf(own).at.size > 0 && cattaxOf(own)) || [],
    );
    const cause = ancestors.has(id) ? "no category of the model maps to it" : `${scheme} has no such id`;
    throw new AdtopicError(
      "UNKNOWN_CATEGORY",
      at.size === 0
        ? `cannot block by cattax ${cattax}: the model has ${describeCattax(offered)}`
        : `cannot block ${JSON.stringify(label.slice(0, 80))}: ${cause}`,
    );
  }

  /** Adds the ancestors of `wider`, and the flags whose own category is inside: a casino hotel is no casino. */
  private target(nodes: readonly number[], wider: readonly number[], flags: readonly number[]): Target {
    const inside = new Set(nodes);
    return {
      inside,
      wider: new Set([...nodes, ...wider.flatMap((node) => this.taxonomy.lineage(node))]),
      flags: range(this.flags.length).filter((flag) => flags.includes(flag) || inside.has(this.homeOf(flag))),
    };
  }

  /** The nodes, and those below them that `inherits` lets in. A parent comes before its children. */
  private subtree(nodes: readonly number[], inherits: (node: number) => boolean = () => true): number[] {
    const { size, parents } = this.taxonomy;
    const found = new Set(nodes);
    for (let node = 0; node < size; node++) if (found.has(parents[node]) && inherits(node)) found.add(node);
    return [...found];
  }

  /** The broadest category with a starter flag's id in Ad Product 2.0, or `ROOT`. */
  private homeOf(flag: number): number {
    const [id = ""] = STARTER_FLAGS[this.flags[flag]]?.[AD_PRODUCT_2] ?? [];
    const { depths } = this.taxonomy;
    const nodes = this.indexOf(AD_PRODUCT_2).at.get(id) ?? [];
    return nodes.toSorted((left, right) => depths[left] - depths[right])[0] ?? ROOT;
  }

  /** A node's ids in a taxonomy, its own first. */
  private idsOf(node: number, scheme: string): string[] {
    const { scheme: own, ids, codes, furtherIds } = this.taxonomy.data;
    const list = scheme === own ? ids : codes.find((other) => other.scheme === scheme)?.ids;
    const further = furtherIds ? textAt(furtherIds, node).split(" ") : [];
    const isOfScheme = (id: string): boolean => scheme === (isContentId(id) ? CONTENT_1 : AD_PRODUCT_2);
    return [list ? textAt(list, node) : "", ...further.filter(isOfScheme)].flatMap(
      (id) => id.toLowerCase() || [],
    );
  }

  private indexOf(scheme: string): IabIndex {
    let index = this.indexes.get(scheme);
    if (index) return index;
    index = { ancestors: iabAncestors(scheme), at: new Map(), atOrBelow: new Map() };
    for (let node = 0; node < this.taxonomy.size; node++) {
      for (const [rank, code] of this.idsOf(node, scheme).entries()) {
        if (rank === 0) appendTo(index.at, code, node);
        for (const id of [code, ...(index.ancestors.get(code) ?? [])]) appendTo(index.atOrBelow, id, node);
      }
    }
    this.indexes.set(scheme, index);
    return index;
  }
}

/** "Weight Loss" and "weight_loss" are both "weight-loss". */
export function flagName(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, "-");
}
