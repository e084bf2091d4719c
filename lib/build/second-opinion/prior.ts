// Each category's vector before any of the user's documents: from its name, and from the starter's topics.
import { range } from "../../arrays.js";
import { softmax } from "../../classify/linear/fit-softmax.js";
import { type Prior, widthOf } from "../../classify/second-opinion/head.js";
import {
  addVector,
  createVectors,
  dotVector,
  norm,
  setUnitVector,
  type Vectors,
} from "../../sparse/int8-vectors.js";
import { ROOT, type Taxonomy } from "../../taxonomy/taxonomy.js";
import { nodesOfTopics } from "../starter/label-corpus.js";
import type { Topic } from "../starter/topics.js";
import type { Embedder } from "./embedder.js";
import { topicHead } from "./topic-head.js";

/** Refitted by bench/fit/second-opinion.ts. */
export const PRIOR = {
  /** The inverse temperature of the softmax that finds a name's nearest topics, and their weight beside the name. */
  sharpness: 30,
  nearestTopics: 1.2,
  /** How many documents a vector counts for: one from a name, and one from a topic. */
  nameWeight: 2.5,
  topicWeight: 12,
};
/** Enough to tell which topics are near a name. */
const LINES_TO_MATCH = 8;
const MIN_SHARE = 0.001;

export async function priorOf(
  taxonomy: Taxonomy,
  topics: readonly Topic[] | undefined,
  embedder: Embedder,
): Promise<Prior> {
  const nodes = topics && nodesOfTopics(topics, taxonomy);
  const head =
    topics && (await topicHead(topics, embedder, nodes ? Number.POSITIVE_INFINITY : LINES_TO_MATCH));
  const hasTopic = new Set(nodes);
  const others = range(taxonomy.size).filter((node) => !hasTopic.has(node));
  const paths = others.map((node) => taxonomy.category(node).path.toReversed());
  const names = await embedder.embed(paths.flatMap((path) => [path[0], path.join(", ")]));
  const width = head ? widthOf(head) : names[0].length;
  const sums = range(taxonomy.size).map(() => new Float32Array(width));

  // A name counts towards its ancestors too, as a broad name alone says little.
  const named = createVectors(taxonomy.size, width);
  for (const [at, node] of others.entries()) {
    setUnitVector(
      named,
      node,
      names[2 * at].map((value, d) => value + names[2 * at + 1][d]),
    );
    for (let above = node; above !== ROOT; above = taxonomy.parents[above])
      if (!hasTopic.has(above)) addVector(sums[above], named, node, above === node ? 2 : 1);
  }
  if (head) {
    for (const node of others) addNearestTopics(sums[node], named, node, head);
    for (const [topic, node] of nodes?.entries() ?? []) addVector(sums[node], head, topic, 1);
  }
  const vectors = createVectors(taxonomy.size, width);
  for (const [node, sum] of sums.entries()) setUnitVector(vectors, node, sum);
  return { vectors, weight: nodes ? PRIOR.topicWeight : PRIOR.nameWeight };
}

/** Adds the mean of the topics that are near a node's name, at a length in proportion to the sum's. */
function addNearestTopics(sum: Float32Array, named: Vectors, node: number, head: Vectors): void {
  const name = new Float32Array(sum.length);
  addVector(name, named, node, PRIOR.sharpness);
  const { probabilities } = softmax(Array.from(head.scales, (_, topic) => dotVector(name, head, topic)));
  const mean = new Float32Array(sum.length);
  for (const [topic, share] of probabilities.entries())
    if (share > MIN_SHARE) addVector(mean, head, topic, share);
  const factor = (PRIOR.nearestTopics * norm(sum)) / (norm(mean) || 1);
  for (let d = 0; d < sum.length; d++) sum[d] += factor * mean[d];
}
