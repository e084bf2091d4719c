import { range, sumOf } from "../../../arrays.js";
import { type EngineOptions, optionsOf } from "../../../engine/choose.js";
import { rowCount, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import { HierarchicalScore, truthOfNodes } from "../../../taxonomy/metrics.js";
import { ROOT, Taxonomy, type TaxonomyData } from "../../../taxonomy/taxonomy.js";
import { FIELD_SEPARATOR, type TextBatch, textAt, URL_FIELD } from "../../../text/text-batch.js";
import { documentVectors } from "../../../text/tf-idf.js";
import type { FieldWeights } from "../../../text/vectorizer.js";
import type { Vocabulary } from "../../../text/vocabulary.js";
import { centroids } from "../../training/centroids.js";
import { type Corpus, corpusSize, labelsOf, selectDocuments } from "../../training/corpus.js";
import { nearestColumns } from "../../training/nearest-columns.js";
import type { Split } from "../../training/splits.js";
import type { TrainingContext } from "../../training/trainer.js";
import type { Examples } from "../examples.js";
import { idfWeighted } from "./features.js";

/** Refitted by bench/fit/hyperparameters.ts. */
export const DEFAULT_FIELD_WEIGHTS: FieldWeights = {
  title: 1.8,
  titleEnd: 1,
  lead: 1.5,
  url: 1,
  repeat: 0.2,
};

/** [weight, values to try besides its default, whether an ad split into fields has the field that it weighs]. */
const ALTERNATIVES: [keyof FieldWeights, number[], (fields: string[]) => boolean][] = [
  ["lead", [1, 2.5], () => true],
  ["title", [1.2, 2.7], (fields) => fields.length > 1 && fields[0] !== ""],
  ["titleEnd", [1.4], (fields) => fields.length > 1 && fields[0] !== ""],
  ["url", [0.5], (fields) => fields.slice(URL_FIELD).some(Boolean)],
];
/** A change must raise hF by MIN_GAIN + 3 / (held-out documents), as a smaller gain may be noise. */
const MIN_GAIN = 0.001;
/** `lead` weighs all running text, also ads much longer than the documents, so a small gain does not carry over. */
const MIN_GAIN_FOR_LEAD = 0.008;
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

/** The held-out hF of a nearest-centroid classifier, a cheap proxy for the SVMs' in choosing field weights. */
export function scoreFieldWeights(input: FieldWeightsInput): number {
  const { engine, vocabulary, texts, members, nodes, heldOut, fieldWeights } = input;
  const examples = documentVectors(vocabulary, texts, fieldWeights);
  const index = { matrix: transpose(centroids(examples, members, range(nodes.length))) };
  const documents = documentVectors(vocabulary, heldOut.texts, fieldWeights);
  const best = nearestColumns({ engine, index, documents, top: 1 });
  const taxonomy = new Taxonomy(input.taxonomy);
  const score = new HierarchicalScore(taxonomy);
  for (let document = 0; document < rowCount(documents); document++) {
    const [column] = labelsOf(best, document);
    const truth = truthOfNodes(taxonomy, labelsOf(heldOut.labels, document));
    score.add(column === undefined ? ROOT : nodes[column], truth);
  }
  return score.hF;
}

/** A one-at-a-time search around the defaults, which keeps the best value of each field's weight over all splits. */
export async function chooseFieldWeights(
  examples: readonly Examples[],
  splits: readonly Split[],
  context: TrainingContext,
): Promise<FieldWeights> {
  context.onProgress("weighing fields");
  const inputs = splits.map(({ heldOut }, split) => inputOf(examples[split], heldOut, context));
  const fields = splits.flatMap(({ heldOut }) =>
    range(corpusSize(heldOut)).map((document) => textAt(heldOut.texts, document).split(FIELD_SEPARATOR)),
  );
  const changes = ALTERNATIVES.flatMap(([name, values, hasField]) =>
    fields.some(hasField) ? values.map((value) => ({ [name]: value })) : [],
  );
  async function scoreOf(change: Partial<FieldWeights>): Promise<number> {
    const fieldWeights = { ...DEFAULT_FIELD_WEIGHTS, ...change };
    const scores = await Promise.all(
      inputs.map((input) => context.workers.run(scoreFieldWeights, { ...input, fieldWeights })),
    );
    return sumOf(scores, (score) => score) / scores.length;
  }
  const [baseline, ...scores] = await Promise.all([{}, ...changes].map(scoreOf));
  const minScore = (change: object): number =>
    baseline + ("lead" in change ? MIN_GAIN_FOR_LEAD : MIN_GAIN) + 3 / fields.length;
  const improvements = range(changes.length)
    .filter((i) => scores[i] > minScore(changes[i]))
    .sort((left, right) => scores[left] - scores[right]);
  return Object.assign({}, DEFAULT_FIELD_WEIGHTS, ...improvements.map((i) => changes[i]));
}

function inputOf(
  examples: Examples,
  heldOut: Corpus,
  context: TrainingContext,
): Omit<FieldWeightsInput, "fieldWeights"> {
  const step = Math.ceil(corpusSize(examples) / MAX_EXAMPLES);
  const sample = range(corpusSize(examples)).filter((example) => example % step === 0);
  const { texts, labels } = step === 1 ? examples : selectDocuments(examples, sample);
  return {
    engine: optionsOf(context.engine),
    taxonomy: context.taxonomy.data,
    vocabulary: idfWeighted(examples.features, 1),
    texts,
    members: transpose(labels),
    nodes: examples.columns.nodes,
    heldOut,
  };
}
