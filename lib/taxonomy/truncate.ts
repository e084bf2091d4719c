import { ROOT, type Taxonomy } from "./taxonomy.js";

export interface WeightedNode {
  readonly node: number;
  weight: number;
}

/** A node of a truncated tree. Its weight is the sum of those at and below it. */
export interface Branch extends WeightedNode {
  /** Heaviest first. */
  readonly children: Branch[];
}

export function heavierFirst(left: WeightedNode, right: WeightedNode): number {
  return right.weight - left.weight || left.node - right.node;
}

/** The induced subtree: `ROOT`, the given nodes, whose weights are positive, and their lowest common ancestors. */
export function truncate({ parents }: Taxonomy, nodes: Iterable<WeightedNode>): Branch {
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
  for (const { node, weight } of nodes) branchAt(node).weight = weight;

  const compressPaths = (branch: Branch): Branch => {
    const { node, weight, children } = branch;
    if (children.length === 1 && node !== ROOT && weight === 0) return compressPaths(children[0]);
    for (let i = 0; i < children.length; i++) {
      children[i] = compressPaths(children[i]);
      branch.weight += children[i].weight;
    }
    if (children.length > 1) children.sort(heavierFirst);
    return branch;
  };
  return compressPaths(root);
}

/** A branch's node and all those below it, in preorder. */
export function nodesOf(branch: Branch, nodes: number[] = []): number[] {
  nodes.push(branch.node);
  for (const child of branch.children) nodesOf(child, nodes);
  return nodes;
}
