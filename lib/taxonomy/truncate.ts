import { ROOT, type Taxonomy } from "./taxonomy.js";

/** A node of a truncated tree. */
export interface Branch {
  readonly node: number;
  /** The sum of the weights at and below the node. */
  weight: number;
  /** Heaviest first. */
  readonly children: Branch[];
}

/** The tree from `ROOT` down, with only the weighted nodes and the lowest common ancestors that join them. */
export function truncate({ parents }: Taxonomy, weights: ReadonlyMap<number, number>): Branch {
  const root: Branch = { node: ROOT, weight: 0, children: [] };
  const branches = new Map([[ROOT, root]]);
  const branchAt = (node: number): Branch => {
    let branch = branches.get(node);
    if (!branch) {
      branch = { node, weight: 0, children: [] };
      branches.set(node, branch);
      branchAt(parents[node]).children.push(branch);
    }
    return branch;
  };
  for (const [node, weight] of weights) branchAt(node).weight = weight;

  const shorten = (branch: Branch): Branch => {
    const { node, children } = branch;
    if (children.length === 1 && node !== ROOT && !weights.has(node)) return shorten(children[0]);
    for (let i = 0; i < children.length; i++) {
      children[i] = shorten(children[i]);
      branch.weight += children[i].weight;
    }
    if (children.length > 1)
      children.sort((left, right) => right.weight - left.weight || left.node - right.node);
    return branch;
  };
  return shorten(root);
}

/** A branch's node and all those below it. */
export function nodesOf(branch: Branch, nodes: number[] = []): number[] {
  nodes.push(branch.node);
  for (const child of branch.children) nodesOf(child, nodes);
  return nodes;
}

/** Whether one node lies at, above or below the other. */
export function isInLine(taxonomy: Taxonomy, first: number, second: number): boolean {
  return taxonomy.commonAncestor(first, second) === Math.min(first, second);
}
