import { STARTER_MODEL } from "../../assets.js";
import { type Corpus, labelMatrix } from "../../classify/training/corpus.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { optionsOf } from "../../engine/choose.js";
import { readDocuments } from "../../io/read/documents.js";
import { LoadedModel } from "../../model/loaded-model.js";
import { PATH_SEPARATOR } from "../../taxonomy/category.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import { packTexts, textAt } from "../../text/text-batch.js";
import { BLIND_COLUMN, type BlindAds } from "./blind-labels.js";
import { carriersOfTopics } from "./codes.js";
import type { Loan } from "./loan.js";
import { matchLines } from "./pseudo-label.js";
import { IAB_SCHEME, type Topic, tuningFiles } from "./topics.js";

/** Files the starter corpus under a taxonomy: the starter's own, IAB's by its ids, or any other by meaning. */
export async function borrow(topics: readonly Topic[], context: TrainingContext): Promise<Loan> {
  const { taxonomy } = context;
  const nodes =
    taxonomy.data.scheme === IAB_SCHEME
      ? carriersOfTopics(topics, taxonomy).map((carriers) => carriers?.[0])
      : topics.map(({ id }) => taxonomy.findId(id));
  if (nodes.every((node) => node !== undefined)) {
    const lines = topics.flatMap(({ lines }, topic) => lines.map((line) => ({ line, node: nodes[topic] })));
    const blindAds: BlindAds[] = [];
    for (const file of tuningFiles()) {
      for await (const batch of readDocuments(file, { labelColumn: BLIND_COLUMN })) blindAds.push(batch);
    }
    return { lines, tuningAds: await readTuningAds(topics, nodes, taxonomy), blindAds };
  }

  context.onProgress("matching the starter corpus");
  const starter = LoadedModel.open(STARTER_MODEL, optionsOf(context.engine));
  try {
    return { lines: matchLines(topics, starter.classifier, context) };
  } finally {
    starter.close();
  }
}

async function readTuningAds(
  topics: readonly Topic[],
  nodes: readonly number[],
  { size }: Taxonomy,
): Promise<Corpus> {
  const nodeOfLabel = new Map(topics.map(({ path }, topic) => [path.join(PATH_SEPARATOR), nodes[topic]]));
  const ads: string[] = [];
  const adNodes: number[][] = [];
  for (const file of tuningFiles()) {
    for await (const { texts, labels } of readDocuments(file)) {
      labels.forEach((own, ad) => {
        ads.push(textAt(texts, ad));
        adNodes.push(own.flatMap((label) => nodeOfLabel.get(label) ?? []));
      });
    }
  }
  return { texts: packTexts(ads), labels: labelMatrix(adNodes, size) };
}
