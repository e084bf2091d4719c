import { STARTER_MODEL } from "../../assets.js";
import { type Corpus, corpusOf } from "../../classify/training/corpus.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { optionsOf } from "../../engine/choose.js";
import { labelledBatches } from "../../io/read/labelled-batches.js";
import { LoadedModel } from "../../model/loaded-model.js";
import { PATH_SEPARATOR } from "../../taxonomy/category.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import { textAt } from "../../text/text-batch.js";
import type { LabelledLine } from "./corpus-lines.js";
import { candidatesOfTopics, pseudoLabel } from "./pseudo-label.js";
import { IAB_SCHEME, nodesByIabId, type Topic, tuningFiles } from "./topics.js";

/** The starter corpus, labelled with the nodes of a build's taxonomy. */
export interface StarterCorpus {
  readonly lines: readonly LabelledLine[];
  /** Absent if the lines have pseudo-labels, as the ads' true categories are then unknown. */
  readonly tuningAds?: Corpus;
}

/** Labels by id in the starter's own taxonomy and in IAB Ad Product 2.0, and with pseudo-labels in any other. */
export async function labelStarterCorpus(
  topics: readonly Topic[],
  context: TrainingContext,
): Promise<StarterCorpus> {
  const { taxonomy } = context;
  const nodes =
    taxonomy.data.scheme === IAB_SCHEME
      ? nodesByIabId(topics, taxonomy).map((coded) => coded?.[0])
      : topics.map(({ id }) => taxonomy.findId(id));
  if (nodes.every((node) => node !== undefined)) {
    const lines = topics.flatMap(({ lines }, topic) => lines.map((line) => ({ line, node: nodes[topic] })));
    return { lines, tuningAds: await readTuningAds(topics, nodes, taxonomy) };
  }

  context.onProgress("matching the starter corpus");
  const starter = LoadedModel.open(STARTER_MODEL, optionsOf(context.engine));
  try {
    return { lines: Array.from(candidatesOfTopics(topics, starter.classifier, context), pseudoLabel).flat() };
  } finally {
    starter.close();
  }
}

export function describeLabels({ lines }: StarterCorpus, { size }: Taxonomy): string {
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
