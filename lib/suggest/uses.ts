import { ROOT } from "../taxonomy/taxonomy.js";
import { type Branch, truncate } from "../taxonomy/truncate.js";
import type { ConceptIndex } from "./concept-index.js";
import type { Evidence } from "./evidence.js";
import { documentOf, postingWeight } from "./postings.js";

/** A keyword's use in one part of the tree. */
export interface Use {
  readonly node: number;
  /** A sample of the documents there that hold it, as postings. */
  readonly postings: number[];
  /** How many documents the sample stands for, each counted by how much it is about the keyword. */
  weight: number;
}

/** More documents than this change a ranking little, and cost time. */
const MAX_DOCUMENTS = 240;
const MAX_USES = 24;

/** Sorts the evidence under `top` into a few parts of the tree, the finer where the keyword is the more used. */
export function findUses(index: ConceptIndex, { postings, node }: Evidence, top: number): Use[] {
  if (postings.length === 0) return node === undefined ? [] : [{ node, postings: [], weight: 1 }];
  const { documentNodes, taxonomy } = index;
  const byNode = new Map<number, Use>();
  // Documents are in the order of their categories, so even steps give each category its share.
  const step = Math.max(1, postings.length / MAX_DOCUMENTS);
  for (let at = step / 2; at < postings.length; at += step) {
    const posting = postings[Math.floor(at)];
    const count = documentNodes.read(documentOf(posting));
    for (let i = 0; i < count; i++) {
      const own = documentNodes.ids[i];
      if (top !== ROOT && !taxonomy.contains(top, own)) continue;
      const use = byNode.get(own) ?? { node: own, postings: [], weight: 0 };
      use.postings.push(posting);
      use.weight += (step * postingWeight(posting)) / count;
      byNode.set(own, use);
    }
  }
  if (byNode.size <= MAX_USES) return [...byNode.values()].sort(heavierFirst);

  // Each branch that is set apart takes its documents out of the part above it.
  const uses: Use[] = [];
  const root = truncate(taxonomy, weightsOf(byNode.values()));
  const apart = heaviestBranches(root);
  const gather = (branch: Branch, above?: Use): void => {
    const use = apart.has(branch) ? { node: branch.node, postings: [], weight: 0 } : above;
    if (use && use !== above) uses.push(use);
    const own = byNode.get(branch.node);
    if (use && own) {
      for (const posting of own.postings) use.postings.push(posting);
      use.weight += own.weight;
    }
    for (const child of branch.children) gather(child, use);
  };
  gather(root);
  return uses.filter(({ weight }) => weight > 0).sort(heavierFirst);
}

export function weightsOf(uses: Iterable<Use>): Map<number, number> {
  const weights = new Map<number, number>();
  for (const { node, weight } of uses) weights.set(node, weight);
  return weights;
}

function heaviestBranches(root: Branch): Set<Branch> {
  const chosen = new Set<Branch>();
  const candidates = root.children.slice(0, MAX_USES);
  while (chosen.size < MAX_USES && candidates.length > 0) {
    const heaviest = candidates.reduce((best, branch) => (branch.weight > best.weight ? branch : best));
    candidates.splice(candidates.indexOf(heaviest), 1, ...heaviest.children.slice(0, MAX_USES));
    chosen.add(heaviest);
  }
  return chosen;
}

function heavierFirst(left: Use, right: Use): number {
  return right.weight - left.weight || left.node - right.node;
}
