import { type Corpus, corpusOf, corpusSize } from "../../classify/training/corpus.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { labelledBatches } from "../../io/read/labelled-batches.js";
import { PATH_SEPARATOR } from "../../taxonomy/category.js";
import { AD_PRODUCT_2 } from "../../taxonomy/cattax.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import { textAt } from "../../text/text-batch.js";
import type { BaseModel } from "./base-model.js";
import { type LabelledLine, linesOfTopics } from "./corpus-lines.js";
import { pseudoLabel } from "./pseudo-labels.js";
import { matchTopics } from "./topic-matches.js";
import { topicModel } from "./topic-model.js";
import { sumTopics } from "./topic-sums.js";
import { nodesByIabId, type Topic, tuningFiles } from "./topics.js";
import { transferModel } from "./transfer-model.js";

/** The starter corpus in a build's taxonomy. */
export interface StarterCorpus {
  readonly lines: readonly LabelledLine[];
  /** Absent if the lines have pseudo-labels, as the ads' true categories are then unknown. */
  readonly tuningAds?: Corpus;
  baseModel(): BaseModel | Promise<BaseModel>;
}

/** Each topic's category, by id, if the taxonomy is the starter's own or IAB Ad Product 2.0. */
export function nodesOfTopics(topics: readonly Topic[], taxonomy: Taxonomy): number[] | undefined {
  const nodes =
    taxonomy.data.scheme === AD_PRODUCT_2
      ? nodesByIabId(topics, taxonomy).map((coded) => coded?.[0])
      : topics.map(({ id }) => taxonomy.findId(id));
  return nodes.every((node) => node !== undefined) ? nodes : undefined;
}

/** Labels by id where it can, and otherwise with pseudo-labels. The base model has the words of the user's `own`. */
export async function labelStarterCorpus(
  topics: readonly Topic[],
  own: Corpus,
  context: TrainingContext,
): Promise<StarterCorpus> {
  const { taxonomy } = context;
  const nodes = nodesOfTopics(topics, taxonomy);
  // Only the names' SVMs have weights for 4-grams.
  const sum = () =>
    sumTopics(topics, { documents: corpusSize(own) > 0 ? own.texts : undefined, hasGrams: !nodes }, context);
  if (nodes) {
    return {
      lines: linesOfTopics(topics).map(({ line, node }) => ({ line, node: nodes[node] })),
      tuningAds: await readTuningAds(topics, nodes, taxonomy),
      baseModel: () => topicModel(sum(), nodes, own.labels.columns, context),
    };
  }
  const sums = sum();
  context.onProgress("matching the starter corpus");
  const matches = matchTopics(sums, context);
  return {
    lines: pseudoLabel(linesOfTopics(topics), sums, matches).lines,
    baseModel: () => transferModel(sums, matches, context),
  };
}

export function describeLabels(lines: readonly LabelledLine[], { size }: Taxonomy): string {
  const labelled = new Set(lines.map(({ node }) => node)).size;
  return `the starter corpus added ${lines.length} documents to ${labelled} of the ${size} categories`;
}

async function readTuningAds(
  topics: readonly Topic[],
  nodes: readonly number[],
  { size }: Taxonomy,
): Promise<Corpus> {
  const nodeOfLabel = new Map(topics.map(({ path }, topic) => [path.join(PATH_SEPARATOR), nodes[topic]]));
  const ads: [string, number[]][] = [];
  for await (const { texts, labels } of labelledBatches(tuningFiles(), {})) {
    for (const [ad, own] of labels.entries())
      ads.push([textAt(texts, ad), own.flatMap((label) => nodeOfLabel.get(label) ?? [])]);
  }
  return corpusOf(ads, size);
}
