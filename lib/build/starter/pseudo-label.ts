import { range } from "../../arrays.js";
import type { Classifier } from "../../classify/classifier.js";
import { pathText } from "../../classify/linear/examples.js";
import { centroids } from "../../classify/training/centroids.js";
import { labelMatrix, labelsOf } from "../../classify/training/corpus.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { packTexts } from "../../text/text-batch.js";
import { type LabelledLine, textOfLine } from "./corpus-lines.js";
import { nodesByIabId } from "./iab-ids.js";
import { NameSimilarity, type SimilarityWeights } from "./name-similarity.js";
import type { Topic } from "./topics.js";

/** A topic's affinity to a category, a logit. Refitted by bench/fit/pseudo-labels.ts, as are the next two. */
export const TOPIC_WEIGHTS = {
  /** The similarity to the category's path of the centroid of the topic's lines, and of the topic's own path. */
  centroid: { tfIdf: 10.6, embedding: 3.4 },
  path: { tfIdf: 3.4, embedding: 9.6 },
  /** weight · ln(1 + scale · P), where P is the starter model's probability of the topic, given the category's path. */
  starterModel: { weight: 1.5, scale: 30 },
  /** Added if the category has children. */
  inner: 0.6,
};
/** A line's score for a category is its topic's affinity plus its own similarity to the category's path. */
export const LINE_WEIGHTS: SimilarityWeights = { tfIdf: 15, embedding: 6 };
/** A line whose best score is lower gets no label. */
export const THRESHOLD = { minScore: 12 };
const CANDIDATES = 16;

/**
 * Pseudo-labels each line with its best-scoring candidate category. If some categories carry its topic's IAB id,
 * those are the only candidates, and the threshold does not apply.
 */
export function pseudoLabelLines(
  topics: readonly Topic[],
  starter: Classifier,
  context: TrainingContext,
): LabelledLine[] {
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
  const byCentroid = similarity.scorer(topicVectors, TOPIC_WEIGHTS.centroid);
  const byName = similarity.scorer(nameVectors, TOPIC_WEIGHTS.path);
  const byLine = similarity.scorer(lineVectors, LINE_WEIGHTS);
  const probabilities = classifyNames(names, starter);
  const coded = nodesByIabId(topics, taxonomy);

  return topics.flatMap(({ id, lines }, topic) => {
    const predicted = probabilities.get(id) ?? new Map<number, number>();
    const near = nearest.flatMap((matrix) => labelsOf(matrix, topic));
    const nodes = coded[topic] ?? [...new Set([...near, ...predicted.keys()])];
    const affinities = add(
      byCentroid(topic, nodes),
      byName(topic, nodes),
      nodes.map((node) => bonus(predicted.get(node) ?? 0, taxonomy.childCounts[node] > 0)),
    );
    return lines.flatMap((line, i) => {
      const scores = add(affinities, byLine(linesOfTopics[topic][i], nodes));
      const best = Math.max(...scores);
      return coded[topic] || best >= THRESHOLD.minScore ? { line, node: nodes[scores.indexOf(best)] } : [];
    });
  });
}

function bonus(probability: number, isInner: boolean): number {
  const { starterModel, inner } = TOPIC_WEIGHTS;
  return starterModel.weight * Math.log1p(starterModel.scale * probability) + (isInner ? inner : 0);
}

function add(first: readonly number[], ...others: readonly (readonly number[])[]): number[] {
  return first.map((value, i) => others.reduce((sum, other) => sum + other[i], value));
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
