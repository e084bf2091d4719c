import { range } from "../../arrays.js";
import type { Classifier } from "../../classify/classifier.js";
import { pathText } from "../../classify/linear/examples.js";
import { centroids } from "../../classify/training/centroids.js";
import { labelMatrix, labelsOf } from "../../classify/training/corpus.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import { packTexts } from "../../text/text-batch.js";
import { carriersOfTopics } from "./codes.js";
import { type FiledLine, textOfLine } from "./lines.js";
import { Likeness, type Senses } from "./similarity.js";
import type { Topic } from "./topics.js";

// The weights are logits. Those of a topic were fitted to predict its IAB id from IAB's names.
const TOPIC_LINES: Senses = { words: 10.6, meaning: 3.4 };
const TOPIC_NAME: Senses = { words: 3.4, meaning: 9.6 };
const LINE: Senses = { words: 15, meaning: 6 };
/** A category with children is the better home for a whole topic. */
const INNER = 0.6;
const vote = (probability: number): number => 1.5 * Math.log1p(30 * probability);

/** A line that scores less has no place in the taxonomy. */
const MIN_SCORE = 12;
const CANDIDATES = 16;

/**
 * Files each line under the category that is most like it and its topic, if any is like enough. A topic whose
 * IAB id some categories carry goes to those alone.
 */
export function matchLines(
  topics: readonly Topic[],
  starter: Classifier,
  context: TrainingContext,
): FiledLine[] {
  const { taxonomy } = context;
  const names = range(taxonomy.size).map((node) => pathText(taxonomy.category(node).path));
  const topicNames = topics.map(({ path }) => pathText(path));
  const lineTexts = topics.flatMap(({ lines }) => lines.map(textOfLine));
  let count = 0;
  const linesOfTopics = topics.map(({ lines }) => lines.map(() => count++));

  const likeness = new Likeness(names, [...lineTexts, ...topicNames], context);
  const lineVectors = likeness.vectorize(lineTexts);
  const nameVectors = likeness.vectorize(topicNames);
  const topicVectors = centroids(lineVectors, labelMatrix(linesOfTopics, count), topics.keys());
  const nearest = [topicVectors, nameVectors].map((vectors) => likeness.nearest(vectors, CANDIDATES));
  const byLines = likeness.measure(topicVectors, TOPIC_LINES);
  const byName = likeness.measure(nameVectors, TOPIC_NAME);
  const byLine = likeness.measure(lineVectors, LINE);
  const votes = classifyNames(names, starter);
  const coded = carriersOfTopics(topics, taxonomy);

  return topics.flatMap(({ id, lines }, topic) => {
    const voted = votes.get(id) ?? new Map<number, number>();
    const near = nearest.flatMap((matrix) => labelsOf(matrix, topic));
    const nodes = coded[topic] ?? [...new Set([...near, ...voted.keys()])];
    const fits = add(
      byLines(topic, nodes),
      byName(topic, nodes),
      nodes.map((node) => vote(voted.get(node) ?? 0) + innerBonus(taxonomy, node)),
    );
    return lines.flatMap((line, i) => {
      const scores = add(fits, byLine(linesOfTopics[topic][i], nodes));
      const best = Math.max(...scores);
      return coded[topic] || best >= MIN_SCORE ? { line, node: nodes[scores.indexOf(best)] } : [];
    });
  });
}

function innerBonus({ childCounts }: Taxonomy, node: number): number {
  return childCounts[node] > 0 ? INNER : 0;
}

function add(first: readonly number[], ...others: readonly (readonly number[])[]): number[] {
  return first.map((value, i) => others.reduce((sum, other) => sum + other[i], value));
}

/** For each topic's id, the names that the starter model might file under it, and how likely it is to. */
function classifyNames(names: readonly string[], starter: Classifier): Map<string, Map<number, number>> {
  const votes = new Map<string, Map<number, number>>();
  starter.predictProba(packTexts(names), starter.settings({ exact: true })).forEach((posterior, name) => {
    for (const { node, probability } of posterior?.candidates ?? []) {
      const { id } = starter.taxonomy.category(node);
      votes.set(id, (votes.get(id) ?? new Map<number, number>()).set(name, probability));
    }
  });
  return votes;
}
