import { range } from "../../arrays.js";
import type { Classifier } from "../../classify/classifier.js";
import { pathText } from "../../classify/linear/examples.js";
import { centroids } from "../../classify/training/centroids.js";
import { labelMatrix, labelsOf } from "../../classify/training/corpus.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { packTexts } from "../../text/text-batch.js";
import { type LabelledLine, textOfLine } from "./corpus-lines.js";
import { type Cosines, NameSimilarity } from "./name-similarity.js";
import { nodesByIabId, type Topic } from "./topics.js";

/** A topic's affinity to a category, a logit. Refitted by bench/fit/pseudo-labels.ts, as are the next two. */
export const TOPIC_WEIGHTS = {
  /** Weights of the cosines between the category's path and the topic's centroid, then the topic's own path. */
  centroid: { tfIdf: 10.6, embedding: 3.4 },
  path: { tfIdf: 3.4, embedding: 9.6 },
  /** weight · ln(1 + scale · P), where P is the starter model's probability of the topic, given the category's path. */
  starterModel: { weight: 1.5, scale: 30 },
  /** Added if the category has children. */
  inner: 0.6,
};
/** A line's score for a category is its topic's affinity plus its own similarity to the category's path. */
export const LINE_WEIGHTS: Cosines = { tfIdf: 15, embedding: 6 };
/** A line whose best score is lower gets no label. */
export const THRESHOLD = { minScore: 12 };
const CANDIDATES = 16;

/** The categories that a topic's lines may get, with the features that the weights above multiply. */
export interface TopicCandidates {
  readonly topic: Topic;
  /** Whether the candidates are the categories that carry the topic's IAB id. The threshold then does not apply. */
  readonly isCoded: boolean;
  readonly nodes: readonly number[];
  /** For each candidate. */
  readonly ofTopic: readonly { centroid: Cosines; path: Cosines; probability: number; isInner: boolean }[];
  /** For each line and candidate. */
  readonly ofLines: readonly (readonly Cosines[])[];
}

/** Pseudo-labels each of a topic's lines with its best-scoring candidate. */
export function pseudoLabel({ topic, isCoded, nodes, ofTopic, ofLines }: TopicCandidates): LabelledLine[] {
  const affinities = ofTopic.map(affinity);
  return topic.lines.flatMap((line, at) => {
    const scores = ofLines[at].map((cosines, i) => affinities[i] + dot(LINE_WEIGHTS, cosines));
    const best = Math.max(...scores);
    return isCoded || best >= THRESHOLD.minScore ? { line, node: nodes[scores.indexOf(best)] } : [];
  });
}

export function affinity({
  centroid,
  path,
  probability,
  isInner,
}: TopicCandidates["ofTopic"][number]): number {
  const { starterModel, inner } = TOPIC_WEIGHTS;
  const bonus = starterModel.weight * Math.log1p(starterModel.scale * probability) + (isInner ? inner : 0);
  return dot(TOPIC_WEIGHTS.centroid, centroid) + dot(TOPIC_WEIGHTS.path, path) + bonus;
}

function dot(weights: Cosines, { tfIdf, embedding }: Cosines): number {
  return weights.tfIdf * tfIdf + weights.embedding * embedding;
}

/**
 * A topic's candidates are the categories with its IAB id, or its nearest ancestor's. Failing that, those whose
 * paths are nearest to its centroid or its path, and those whose paths the starter model may assign to it.
 */
export function* candidatesOfTopics(
  topics: readonly Topic[],
  starter: Classifier,
  context: TrainingContext,
): Generator<TopicCandidates> {
  const { taxonomy } = context;
  const names = range(taxonomy.size).map((node) => pathText(taxonomy.category(node).path));
  const topicNames = topics.map(({ path }) => pathText(path));
  const lineTexts = topics.flatMap(({ lines }) => lines.map(textOfLine));
  let count = 0;
  const linesOfTopics = topics.map(({ lines }) => lines.map(() => count++));

  const similarity = new NameSimilarity(names, [...lineTexts, ...topicNames], context);
  const lineVectors = similarity.vectorize(lineTexts);
  const nameVectors = similarity.vectorize(topicNames);
  const topicVectors = centroids(lineVectors, labelMatrix(linesOfTopics, count), topics.keys());
  const nearest = [topicVectors, nameVectors].map((vectors) => similarity.nearest(vectors, CANDIDATES));
  const [byCentroid, byPath, byLine] = [topicVectors, nameVectors, lineVectors].map((vectors) =>
    similarity.cosines(vectors),
  );
  const probabilities = classifyNames(names, starter);
  const coded = nodesByIabId(topics, taxonomy);

  for (const [at, topic] of topics.entries()) {
    const predicted = probabilities.get(topic.id) ?? new Map<number, number>();
    const near = nearest.flatMap((matrix) => labelsOf(matrix, at));
    const nodes = coded[at] ?? [...new Set([...near, ...predicted.keys()])];
    const [centroid, path] = [byCentroid(at, nodes), byPath(at, nodes)];
    const ofTopic = nodes.map((node, i) => ({
      centroid: centroid[i],
      path: path[i],
      probability: predicted.get(node) ?? 0,
      isInner: taxonomy.childCounts[node] > 0,
    }));
    const ofLines = linesOfTopics[at].map((line) => byLine(line, nodes));
    yield { topic, isCoded: coded[at] !== undefined, nodes, ofTopic, ofLines };
  }
}

/** Topic id → category → the starter model's P(topic | the category's path), where that is not negligible. */
function classifyNames(names: readonly string[], starter: Classifier): Map<string, Map<number, number>> {
  const probabilities = new Map<string, Map<number, number>>();
  starter.predictProba(packTexts(names), starter.settings({ exact: true })).forEach((posterior, name) => {
    for (const { node, probability } of posterior?.candidates ?? []) {
      const { id } = starter.taxonomy.category(node);
      probabilities.set(id, (probabilities.get(id) ?? new Map<number, number>()).set(name, probability));
    }
  });
  return probabilities;
}
