import { range } from "../../../arrays.js";
import type { EngineOptions } from "../../../engine/choose.js";
import { optionsOf } from "../../../engine/choose.js";
import { rowCount, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import { HierarchicalScore, truthOfNodes } from "../../../taxonomy/metrics.js";
import { ROOT, Taxonomy, type TaxonomyData } from "../../../taxonomy/taxonomy.js";
import { FIELD_SEPARATOR, type TextBatch, textAt } from "../../../text/text-batch.js";
import { documentVectors } from "../../../text/tf-idf.js";
import type { FieldWeights } from "../../../text/vectorizer.js";
import type { Vocabulary } from "../../../text/vocabulary.js";
import { centroids } from "../../training/centroids.js";
import { type Corpus, corpusSize, labelsOf, selectDocuments } from "../../training/corpus.js";
import type { TrainingContext } from "../../training/trainer.js";
import { nearestColumns } from "../base-models/hard-negatives.js";
import type { Examples } from "../examples.js";
import { weighRows } from "./features.js";

export const DEFAULT_FIELD_WEIGHTS: FieldWeights = {
  title: 1.8,
  titleEnd: 1,
  lead: 1.5,
  url: 1,
  repeat: 0.2,
};

/** What is tried in place of each default. */
const ALTERNATIVES: readonly (readonly [keyof FieldWeights, readonly number[]])[] = [
  ["lead", [1, 2.5]],
  ["title", [1.2, 2.7]],
  ["titleEnd", [1.4]],
  ["url", [0.5]],
];
/** A change must gain this much hF, and more on few documents, or it may be luck. */
const MIN_GAIN = 0.001;
const MAX_EXAMPLES = 100_000;

interface FieldWeightsInput {
  readonly engine: EngineOptions;
  readonly taxonomy: TaxonomyData;
  readonly vocabulary: Vocabulary;
  readonly texts: TextBatch;
  readonly members: SparseMatrix;
  readonly nodes: Uint32Array;
  readonly heldOut: Corpus;
  readonly fieldWeights: FieldWeights;
}

/** The held-out hF of plain centroids, which train in a moment and like the emphasis that the SVMs like. */
export function scoreFieldWeights({
  engine,
  vocabulary,
  texts,
  members,
  nodes,
  heldOut,
  fieldWeights,
  ...rest
}: FieldWeightsInput): number {
  const index = {
    matrix: transpose(
      centroids(documentVectors(vocabulary, texts, fieldWeights), members, range(nodes.length)),
    ),
  };
  const documents = documentVectors(vocabulary, heldOut.texts, fieldWeights);
  const best = nearestColumns({ engine, index, documents, top: 1, from: 0, to: rowCount(documents) });
  const taxonomy = new Taxonomy(rest.taxonomy);
  const score = new HierarchicalScore(taxonomy);
  for (let document = 0; document < rowCount(documents); document++) {
    const [column] = labelsOf(best, document);
    score.add(
      column === undefined ? ROOT : nodes[column],
      truthOfNodes(taxonomy, labelsOf(heldOut.labels, document)),
    );
  }
  return score.hF;
}

/** Tries each alternative on its own, and keeps the best value of each setting. */
export async function chooseFieldWeights(
  examples: Examples,
  heldOut: Corpus,
  context: TrainingContext,
): Promise<FieldWeights> {
  context.onProgress("weighing fields");
  const { columns, features } = examples;
  const step = Math.ceil(corpusSize(examples) / MAX_EXAMPLES);
  const { texts, labels } =
    step === 1
      ? examples
      : selectDocuments(
          examples,
          range(corpusSize(examples)).filter((example) => example % step === 0),
        );
  const input = {
    engine: optionsOf(context.engine),
    taxonomy: context.taxonomy.data,
    vocabulary: weighRows(features, 1),
    texts,
    members: transpose(labels),
    nodes: columns.nodes,
    heldOut,
  };
  const fields = range(heldOut.texts.ends.length).map((document) =>
    textAt(heldOut.texts, document).split(FIELD_SEPARATOR),
  );
  const hasTitles = fields.some((texts) => texts.length > 1 && texts[0] !== "");
  const applies = {
    lead: true,
    title: hasTitles,
    titleEnd: hasTitles,
    url: fields.some((texts) => texts[2]),
    repeat: false,
  };
  const changes = ALTERNATIVES.flatMap(([name, values]) =>
    applies[name] ? values.map((value) => ({ [name]: value })) : [],
  );
  const [baseline, ...scores] = await Promise.all(
    [{}, ...changes].map((change) =>
      context.workers.run(scoreFieldWeights, {
        ...input,
        fieldWeights: { ...DEFAULT_FIELD_WEIGHTS, ...change },
      }),
    ),
  );
  const least = baseline + MIN_GAIN + 3 / fields.length;
  const gains = range(changes.length)
    .filter((i) => scores[i] > least)
    .sort((left, right) => scores[left] - scores[right]);
  return Object.assign({}, DEFAULT_FIELD_WEIGHTS, ...gains.map((i) => changes[i]));
}
