import { sharedArray, sharedCopy } from "../../../arrays.js";
import { MatrixBuilder, rowCount, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import { ROOT, type Taxonomy } from "../../../taxonomy/taxonomy.js";

/**
 * A fork is a node's local classifier (the root has one too), and a branch is one of its classes. The branches are
 * a "stop here" that leads to the node itself, if it has documents, then each child whose subtree has documents.
 */
export interface Forks {
  /** Fork `f` has the branches from `offsets[f]` up to `offsets[f + 1]`. */
  readonly offsets: Uint32Array;
  /** The node that each branch leads to. */
  readonly targets: Uint32Array;
}

export function forkAt(node: number): number {
  return node + 1;
}

/** The branches from the root to a stop at `node`, each with its fork. */
export function branchesTo(
  { offsets, targets }: Forks,
  taxonomy: Taxonomy,
  node: number,
): { fork: number; branch: number }[] {
  const lineage = taxonomy.lineage(node);
  return [ROOT, ...lineage].map(forkAt).map((fork, level) => ({
    fork,
    branch: targets.indexOf(lineage[level] ?? node, offsets[fork]),
  }));
}

/** The forks that lead to the labels, and a matrix of each branch × the documents that take it. */
export function findForks(taxonomy: Taxonomy, labels: SparseMatrix): { forks: Forks; members: SparseMatrix } {
  const labelled = new Set(labels.columns);
  const reached = new Set(labelled);
  // A set's iterator also visits what is added meanwhile.
  for (const node of reached) if (node !== ROOT) reached.add(taxonomy.parents[node]);

  const offsets = sharedArray(Uint32Array, forkAt(taxonomy.size) + 1);
  const targets: number[] = [];
  const branchInto = new Uint32Array(taxonomy.size);
  for (let node = ROOT; node < taxonomy.size; node++) {
    if (labelled.has(node)) targets.push(node);
    for (const child of taxonomy.children(node))
      if (reached.has(child)) branchInto[child] = targets.push(child) - 1;
    offsets[forkAt(node) + 1] = targets.length;
  }

  const taken = new MatrixBuilder();
  for (let document = 0; document < rowCount(labels); document++) {
    const branches = new Set<number>();
    for (const label of labels.columns.subarray(labels.offsets[document], labels.offsets[document + 1])) {
      branches.add(offsets[forkAt(label)]);
      for (let node = label; node !== ROOT; node = taxonomy.parents[node]) branches.add(branchInto[node]);
    }
    for (const branch of branches) taken.add(branch, 1);
    taken.endRow();
  }
  return {
    forks: { offsets, targets: sharedCopy(Uint32Array.from(targets)) },
    members: transpose(taken.finish(targets.length)),
  };
}
