import { ROOT, splitPath, type Taxonomy } from "./taxonomy.js";

/** A document's true categories. A label may go below the tree that a model knows. */
export interface Truth {
  /** For each label, the deepest of its nodes that the tree has, or `ROOT`. */
  readonly nodes: readonly number[];
  /** How many categories the labels and their ancestors make up, known or not. */
  readonly size: number;
}

export function truthOfNodes(taxonomy: Taxonomy, nodes: readonly number[]): Truth {
  const size =
    nodes.length === 1
      ? taxonomy.depth(nodes[0])
      : new Set(nodes.flatMap((node) => taxonomy.lineage(node))).size;
  return { nodes, size };
}

/** As in a build, a label is an id, a path, or a name that only one category has. */
export function truthOfLabels(taxonomy: Taxonomy, labels: readonly string[]): Truth {
  let unknownLevels = 0;
  const nodes = [...new Set(labels)].map((label) => {
    const byId = taxonomy.data.hasOwnIds ? taxonomy.findId(label) : undefined;
    if (byId !== undefined) return byId;
    const path = splitPath(label);
    const byName = path.length === 1 ? (taxonomy.findPath(path) ?? taxonomy.findName(path[0])) : undefined;
    if (byName !== undefined) return byName;
    for (; path.length > 0; path.pop(), unknownLevels++) {
      const node = taxonomy.findPath(path);
      if (node !== undefined) return node;
    }
    return ROOT;
  });
  return { nodes, size: truthOfNodes(taxonomy, nodes).size + unknownLevels };
}

/** Whether a label names a category, and not merely something under one. */
export function hasCategory(taxonomy: Taxonomy, label: string): boolean {
  const { nodes, size } = truthOfLabels(taxonomy, [label]);
  return nodes[0] !== ROOT && size === taxonomy.depth(nodes[0]);
}

/** How many levels of a prediction, from the top, lie on a true path. */
export function sharedDepth(taxonomy: Taxonomy, prediction: number, { nodes }: Truth): number {
  let depth = 0;
  for (const node of nodes)
    depth = Math.max(depth, taxonomy.depth(taxonomy.commonAncestor(prediction, node)));
  return depth;
}

/** Micro-averaged hP = Σ|P∩T| / Σ|P| and hR = Σ|P∩T| / Σ|T|. P and T: predicted and true nodes, with ancestors. */
export class HierarchicalScore {
  count = 0;
  /** How many documents got a prediction, and how many one on a true path. */
  covered = 0;
  onPath = 0;
  private shared = 0;
  private predicted = 0;
  private actual = 0;
  private exact = 0;

  constructor(private readonly taxonomy: Taxonomy) {}

  /** An abstention is `ROOT`. Returns whether the prediction lies on a true path. */
  add(prediction: number, truth: Truth): boolean {
    const depth = this.taxonomy.depth(prediction);
    const shared = sharedDepth(this.taxonomy, prediction, truth);
    const isOnPath = depth > 0 && shared === depth;
    this.count++;
    this.covered += +(depth > 0);
    this.onPath += +isOnPath;
    this.shared += shared;
    this.predicted += depth;
    this.actual += truth.size;
    this.exact += +(
      isOnPath &&
      truth.nodes.includes(prediction) &&
      (truth.nodes.length > 1 || truth.size === depth)
    );
    return isOnPath;
  }

  get hP(): number {
    return this.shared / (this.predicted || 1);
  }

  get hR(): number {
    return this.shared / (this.actual || 1);
  }

  get hF(): number {
    return (2 * this.shared) / (this.predicted + this.actual || 1);
  }

  get accuracy(): number {
    return this.exact / (this.count || 1);
  }
}
