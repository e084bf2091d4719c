// The linear head over an encoder's embeddings: class means, and a softmax regression that starts from them.
import { range } from "../../arrays.js";
import {
  addVector,
  createVectors,
  dotVector,
  setUnitVector,
  setVector,
  type Vectors,
} from "../../sparse/int8-vectors.js";
import { ROOT } from "../../taxonomy/taxonomy.js";
import { fitSoftmax } from "../linear/fit-softmax.js";
import { Residual } from "../linear/residual.js";
import { labelMatrix } from "../training/corpus.js";

export interface HeadExample {
  readonly embedding: Float32Array;
  /** Any of them is right. */
  readonly labels: readonly number[];
  /** Hard negatives: the nodes that it may be taken for. */
  readonly rivals: readonly number[];
}

/** What a head knows before it has seen a document: a unit vector for each node. */
export interface Prior {
  readonly vectors: Vectors;
  /** How many documents such a vector counts for. */
  readonly weight: number;
}

/** Refitted by bench/fit/second-opinion.ts. */
export const HEAD = {
  /** Turns cosines into logits for the regression. */
  inverseTemperature: 20,
  /** Its inverse L2 penalty, and that of the weights which a node shares with its kin, as a share of it. */
  cost: 16,
  groupShare: 0.3,
  /** The cost for the starter corpus is lower, as real ads are unlike it. */
  topicCost: 4,
  /** The weight of the regression beside the means. */
  residual: 1.3,
};

export function widthOf({ cells, scales }: Vectors): number {
  return cells.length / scales.length;
}

/** Each node's documents and its prior, summed to a unit vector. */
export function classMeans(
  examples: readonly Omit<HeadExample, "rivals">[],
  { vectors, weight }: Prior,
): Vectors {
  const ofNodes = Array.from(vectors.scales, (): Float32Array[] => []);
  for (const { embedding, labels } of examples) for (const node of labels) ofNodes[node].push(embedding);
  const means = createVectors(ofNodes.length, widthOf(vectors));
  const sum = new Float32Array(widthOf(vectors));
  for (const [node, embeddings] of ofNodes.entries()) {
    addVector(sum.fill(0), vectors, node, weight);
    for (const embedding of embeddings) for (let d = 0; d < sum.length; d++) sum[d] += embedding[d];
    setUnitVector(means, node, sum);
  }
  return means;
}

/** `parents` is the tree. A node shares weights with its parent and grandparent, and so with its kin. */
export function trainHead(
  examples: readonly HeadExample[],
  means: Vectors,
  parents: ArrayLike<number>,
  cost: number = HEAD.cost,
): Vectors {
  const { inverseTemperature, groupShare } = HEAD;
  const nodes = Uint32Array.from(range(parents.length));
  const up = (node: number): number => (parents[node] === ROOT ? node : parents[node]);
  const groups = Uint32Array.from(range(nodes.length).flatMap((node) => [up(node), up(up(node))]));
  const columns = { nodes, columnOfNode: Int32Array.from(nodes), groups, count: nodes.length };
  const samples = examples.map(({ embedding, labels, rivals }) => {
    const classes = [...new Set([...labels, ...rivals])];
    const offsets = classes.map((node) => inverseTemperature * dotVector(embedding, means, node));
    return { classes, rightCount: new Set(labels).size, offsets, embedding };
  });
  const noTerms = labelMatrix(
    examples.map(() => []),
    0,
  );
  const regression = new Residual(samples, noTerms, columns, { sparseCost: 0, denseCost: cost, groupShare });
  fitSoftmax(regression, samples, 1);
  const { vectors: residuals } = regression.finish();
  if (!residuals) return means;
  const head = createVectors(nodes.length, widthOf(means));
  const sum = new Float32Array(widthOf(means));
  for (const node of nodes) {
    addVector(sum.fill(0), means, node, 1);
    addVector(sum, residuals, node, HEAD.residual / inverseTemperature);
    setVector(head, node, sum);
  }
  return head;
}
