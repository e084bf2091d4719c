import { appendTo } from "../arrays.js";
import { AdtopicError } from "../errors.js";
import { cattaxOf, describeCattax, schemeOf } from "../taxonomy/cattax.js";
import { requireCategory } from "../taxonomy/require-category.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import { textAt } from "../text/text-batch.js";
import { iabAncestors } from "./iab-tree.js";

/** The categories that one blocked name stands for. */
interface BlockedNodes {
  /** Nodes at or below the blocked category. Their whole subtrees are blocked. */
  readonly inside: number[];
  /** Nodes mapped to an IAB ancestor of it, whose ads may lie in it. They are blocked, but not their subtrees. */
  readonly wider: number[];
}

/** Masks are cached, as publishers have few block lists and send one with every request. */
const MAX_CACHED = 256;

/** Turns block lists into the categories whose ads must not be shown. */
export class Blocker {
  private readonly cache = new Map<string, Uint8Array>();
  private readonly iab = new Map<number, (id: string) => BlockedNodes>();

  constructor(private readonly taxonomy: Taxonomy) {}

  /** 1 for the labels' `inside` nodes and their subtrees, their `wider` nodes, and the ancestors of all these. */
  maskOf(labels: readonly string[], cattax: number | undefined): Uint8Array {
    const key = JSON.stringify([labels, cattax]);
    let mask = this.cache.get(key);
    if (!mask) {
      mask = this.buildMask([...new Set(labels)].map(this.resolver(cattax)));
      if (this.cache.size === MAX_CACHED) this.cache.clear();
      this.cache.set(key, mask);
    }
    return mask;
  }

  private resolver(cattax: number | undefined): (label: string) => BlockedNodes {
    if (cattax === undefined)
      return (label) => ({ inside: [requireCategory(this.taxonomy, label)], wider: [] });
    const resolve = this.iab.get(cattax) ?? iabResolver(this.taxonomy, cattax);
    this.iab.set(cattax, resolve);
    return resolve;
  }

  private buildMask(resolved: readonly BlockedNodes[]): Uint8Array {
    const { size, parents } = this.taxonomy;
    const mask = new Uint8Array(size);
    for (const { inside } of resolved) for (const node of inside) mask[node] = 1;
    // A parent comes before its children, so one pass goes down the tree and one goes up.
    for (let node = 0; node < size; node++) if (parents[node] !== ROOT) mask[node] |= mask[parents[node]];
    for (const { wider } of resolved) for (const node of wider) mask[node] = 1;
    for (let node = size - 1; node >= 0; node--)
      if (parents[node] !== ROOT) mask[parents[node]] |= mask[node];
    return mask;
  }
}

/** IAB's own tree decides what lies under an id, since the model's may file those categories anywhere. */
function iabResolver(taxonomy: Taxonomy, cattax: number): (id: string) => BlockedNodes {
  const { scheme: own = "", ids, codes } = taxonomy.data;
  const lists = [{ scheme: own, ids }, ...codes];
  const list = lists.find(({ scheme }) => scheme === schemeOf(cattax));
  if (!list) {
    const offered = lists.flatMap(({ scheme }) => cattaxOf(scheme) ?? []);
    const has = describeCattax(offered);
    throw new AdtopicError("UNKNOWN_CATEGORY", `cannot block by cattax ${cattax}: the model has ${has}`);
  }

  const ancestors = iabAncestors(list.scheme);
  const at = new Map<string, number[]>();
  const atOrBelow = new Map<string, number[]>();
  for (let node = 0; node < taxonomy.size; node++) {
    const code = textAt(list.ids, node).toLowerCase();
    if (code === "") continue;
    appendTo(at, code, node);
    for (const id of [code, ...(ancestors.get(code) ?? [])]) appendTo(atOrBelow, id, node);
  }

  return (label) => {
    const id = label.trim().toLowerCase();
    const inside = atOrBelow.get(id) ?? [];
    const wider = (ancestors.get(id) ?? []).flatMap((above) => at.get(above) ?? []);
    if (inside.length + wider.length > 0) return { inside, wider };
    const cause = ancestors.has(id) ? "no category of the model maps to it" : `${list.scheme} has no such id`;
    throw new AdtopicError(
      "UNKNOWN_CATEGORY",
      `cannot block ${JSON.stringify(label.slice(0, 80))}: ${cause}`,
    );
  };
}
