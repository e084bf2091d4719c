import { appendTo, range, sharedArray, sharedCopy } from "../../arrays.js";
import { MAX_GROUPS } from "../../engine/engine.js";
import { MatrixBuilder, rowCount, type SparseMatrix } from "../../sparse/csr.js";
import { ROOT, type Taxonomy } from "../../taxonomy/taxonomy.js";

/**
 * The columns of the weight matrix: first the classes, which are the categories that can be predicted, then the
 * groups. A group is a subtree or some sibling ones. Its SVM pools its classes' documents and adds to their scores.
 */
export interface Columns {
  /** The taxonomy node of each class. */
  readonly nodes: Uint32Array;
  /** Each node's class, or -1. */
  readonly columnOfNode: Int32Array;
  /** For each class, the columns of its small and its large group. A group of one class is that class's column. */
  readonly groups: Uint32Array;
  readonly count: number;
}

/** The largest share of the examples that a small and a large group may have. See bench/fit/hyperparameters.ts. */
export const MAX_GROUP_SHARES = [1 / 30, 1 / 4];
/** Sibling subtrees each smaller than a group's maximum size / POOLING_RATIO share one group, at their parent. */
const POOLING_RATIO = 20;

/** How many of the labels lie in each node's subtree. */
function subtreeSizes({ parents, size }: Taxonomy, ...labels: Uint32Array[]): Float64Array {
  const sizes = new Float64Array(size);
  for (const nodes of labels) for (const node of nodes) sizes[node]++;
  for (let node = size - 1; node >= 0; node--)
    if (parents[node] !== ROOT) sizes[parents[node]] += sizes[node];
  return sizes;
}

/** A node is a class if it has documents, or if its whole subtree has none, in which case its name trains it. */
export function chooseColumns(taxonomy: Taxonomy, labels: SparseMatrix): Columns {
  const labelled = new Set(labels.columns);
  const documents = subtreeSizes(taxonomy, labels.columns);
  const nodes = sharedCopy(
    Uint32Array.from(range(taxonomy.size).filter((node) => labelled.has(node) || documents[node] === 0)),
  );
  const columnOfNode = sharedArray(Int32Array, taxonomy.size).fill(-1);
  nodes.forEach((node, column) => {
    columnOfNode[node] = column;
  });
  // Each class's name is an example too.
  const sizes = subtreeSizes(taxonomy, labels.columns, nodes);
  const groups = sharedArray(Uint32Array, 2 * nodes.length);
  // Keyed by root, first class and size, so that a large group that equals a small one shares its column.
  const columnOfGroup = new Map<string, number>();
  MAX_GROUP_SHARES.forEach((share, level) => {
    const roots = groupRoots(taxonomy, sizes, share * (labels.columns.length + nodes.length), level === 1);
    const members = new Map<number, number[]>();
    nodes.forEach((node, column) => {
      appendTo(members, roots[node], column);
    });
    for (const [root, columns] of members) {
      const key = `${root} ${columns[0]} ${columns.length}`;
      const hasRoom = columnOfGroup.size + 1 < MAX_GROUPS;
      if (columns.length > 1 && hasRoom && !columnOfGroup.has(key))
        columnOfGroup.set(key, nodes.length + columnOfGroup.size);
      for (const column of columns) groups[2 * column + level] = columnOfGroup.get(key) ?? column;
    }
  });
  return { nodes, columnOfNode, groups, count: nodes.length + columnOfGroup.size };
}

/**
 * Each node's group root: its highest ancestor with at most `maxSize` examples, or else the node itself.
 * A root that is tiny, or with `isLarge` a leaf, gives way to its parent, so that such siblings share a group.
 */
function groupRoots(
  { parents, size, childCounts }: Taxonomy,
  sizes: Float64Array,
  maxSize: number,
  isLarge: boolean,
): Int32Array {
  const roots = new Int32Array(size);
  for (let node = 0; node < size; node++) {
    const parent = parents[node];
    const isPooled = sizes[node] < maxSize / POOLING_RATIO || (isLarge && childCounts[node] === 0);
    if (parent === ROOT) roots[node] = node;
    else if (sizes[parent] <= maxSize) roots[node] = roots[parent];
    else roots[node] = isPooled ? parent : node;
  }
  return roots;
}

/** Adds to each row of classes those classes' groups, all with the value 1. */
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

/** Each column's factor, given a class's, a small group's and a large group's: a sum, as a column may be all three. */
export function columnFactors(
  { count, nodes, groups }: Columns,
  [ofClass, ...ofGroups]: readonly number[],
): Float32Array {
  const factors = new Float32Array(count).fill(ofClass, 0, nodes.length);
  ofGroups.forEach((factor, level) => {
    for (const group of new Set(groups.filter((_, at) => at % 2 === level))) factors[group] += factor;
  });
  return factors;
}

/** Each class's groups, counted from the first group's column. One that adds nothing is the empty column after all. */
export function groupsForEngine({ count, nodes, groups }: Columns): Uint32Array {
  const counted = sharedArray(Uint32Array, groups.length).fill(count - nodes.length);
  for (const column of nodes.keys()) {
    const [small, large] = groups.subarray(2 * column, 2 * column + 2);
    if (small !== column) counted[2 * column] = small - nodes.length;
    if (large !== column && large !== small) counted[2 * column + 1] = large - nodes.length;
  }
  return counted;
}
