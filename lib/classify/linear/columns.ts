import { appendTo, range, sharedArray, sharedCopy } from "../../arrays.js";
import { MAX_GROUPS } from "../../engine/engine.js";
import { MatrixBuilder, rowCount, type SparseMatrix } from "../../sparse/csr.js";
import { ROOT, type Taxonomy } from "../../taxonomy/taxonomy.js";

/**
 * What gets a linear model. The first columns are the categories that compete. Each also lies in a small and
 * a large group, a branch of the tree whose model pools its documents and adds to its score.
 */
export interface Columns {
  /** The node of each competing column. */
  readonly nodes: Uint32Array;
  /** Each node's column, or -1. */
  readonly columnOfNode: Int32Array;
  /** For each competing column, the columns of its small and large group. A group of one is that column itself. */
  readonly groups: Uint32Array;
  readonly count: number;
}

/** The largest share of the documents that a small and a large group may have. */
const GROUP_SHARES = [1 / 30, 1 / 4];
/** A branch this many times smaller than that joins its parent's leftovers. */
const SMALLEST_GROUP = 20;

/** How many labels lie in each node's branch. */
function branchSizes({ parents, size }: Taxonomy, labels: Iterable<number>): Float64Array {
  const sizes = new Float64Array(size);
  for (const node of labels) sizes[node]++;
  for (let node = size - 1; node >= 0; node--)
    if (parents[node] !== ROOT) sizes[parents[node]] += sizes[node];
  return sizes;
}

/** Categories with documents compete, and so do those in a branch that has none, by their names. */
export function competingNodes(taxonomy: Taxonomy, labels: SparseMatrix): Uint32Array {
  const labelled = new Set(labels.columns);
  const sizes = branchSizes(taxonomy, labelled);
  return sharedCopy(
    Uint32Array.from(range(taxonomy.size).filter((node) => labelled.has(node) || sizes[node] === 0)),
  );
}

export function chooseColumns(taxonomy: Taxonomy, nodes: Uint32Array, labels: SparseMatrix): Columns {
  const columnOfNode = sharedArray(Int32Array, taxonomy.size).fill(-1);
  nodes.forEach((node, column) => {
    columnOfNode[node] = column;
  });
  const sizes = branchSizes(taxonomy, labels.columns);
  const groups = sharedArray(Uint32Array, 2 * nodes.length);
  /** By a group's first member and size, which tell when a large group is just a small one. */
  const columnOfGroup = new Map<string, number>();
  GROUP_SHARES.forEach((share, level) => {
    const heads = groupHeads(taxonomy, sizes, share * labels.columns.length, level === 1);
    const members = new Map<number, number[]>();
    nodes.forEach((node, column) => {
      appendTo(members, heads[node], column);
    });
    for (const [head, columns] of members) {
      const key = `${head} ${columns[0]} ${columns.length}`;
      const hasRoom = columnOfGroup.size + 1 < MAX_GROUPS;
      if (columns.length > 1 && hasRoom && !columnOfGroup.has(key))
        columnOfGroup.set(key, nodes.length + columnOfGroup.size);
      for (const column of columns) groups[2 * column + level] = columnOfGroup.get(key) ?? column;
    }
  });
  return { nodes, columnOfNode, groups, count: nodes.length + columnOfGroup.size };
}

/** For each node, the top of the largest branch around it with no more than `most` documents. */
function groupHeads(
  { parents, size, childCounts }: Taxonomy,
  sizes: Float64Array,
  most: number,
  isLarge: boolean,
): Int32Array {
  const heads = new Int32Array(size);
  for (let node = 0; node < size; node++) {
    const parent = parents[node];
    const isLeftover = sizes[node] < most / SMALLEST_GROUP || (isLarge && childCounts[node] === 0);
    if (parent === ROOT) heads[node] = node;
    else if (sizes[parent] <= most) heads[node] = heads[parent];
    else heads[node] = isLeftover ? parent : node;
  }
  return heads;
}

/** Turns rows of competing columns into rows of those and their groups. */
export function withGroups(matrix: SparseMatrix, { groups, count }: Columns): SparseMatrix {
  const builder = new MatrixBuilder();
  const lastRow = new Int32Array(count).fill(-1);
  for (let row = 0; row < rowCount(matrix); row++) {
    const add = (column: number): void => {
      if (lastRow[column] !== row) builder.add(column, 1);
      lastRow[column] = row;
    };
    for (let at = matrix.offsets[row]; at < matrix.offsets[row + 1]; at++) {
      const column = matrix.columns[at];
      add(column);
      add(groups[2 * column]);
      add(groups[2 * column + 1]);
    }
    builder.endRow();
  }
  return builder.finish(count);
}
