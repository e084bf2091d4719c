import type { SparseMatrix } from "../../sparse/csr.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import { concatTexts, joinFields, packTexts, type TextBatch } from "../../text/text-batch.js";
import { type Corpus, corpusSize, labelMatrix, labelsOf } from "../training/corpus.js";
import type { TrainingContext } from "../training/trainer.js";
import { type Columns, chooseColumns, competingNodes } from "./columns.js";
import { type Features, findFeatures } from "./features/features.js";

/** A corpus made ready for training: all that does not depend on the settings being tuned. */
export interface Examples {
  /** The documents, then the names of the competing categories. */
  readonly texts: TextBatch;
  /** Example × competing column. */
  readonly labels: SparseMatrix;
  readonly columns: Columns;
  readonly features: Features;
}

export function prepareExamples(
  corpus: Corpus,
  context: TrainingContext,
  featuresOf = (texts: TextBatch): Features => findFeatures(texts, context),
): Examples {
  const { taxonomy } = context;
  context.onProgress("finding features");
  const nodes = competingNodes(taxonomy, corpus.labels);
  const columns = chooseColumns(taxonomy, nodes, labelMatrix(allLabels(corpus, nodes), taxonomy.size));
  const labelled = labelExamples(corpus, columns, taxonomy);
  return { ...labelled, columns, features: featuresOf(labelled.texts) };
}

/** The examples of a corpus under given columns. A label that has no column is left out. */
export function labelExamples(corpus: Corpus, { nodes, columnOfNode }: Columns, taxonomy: Taxonomy): Corpus {
  const labelled = new Set(corpus.labels.columns);
  const names = Array.from(nodes, (node) => nameText(taxonomy, node, labelled.has(node)));
  function* labelColumns(): Generator<number[]> {
    for (const own of allLabels(corpus, nodes))
      yield own.map((node) => columnOfNode[node]).filter((column) => column >= 0);
  }
  return {
    texts: concatTexts([corpus.texts, packTexts(names)]),
    labels: labelMatrix(labelColumns(), nodes.length),
  };
}

function* allLabels(corpus: Corpus, nodes: Uint32Array): Generator<number[]> {
  for (let document = 0; document < corpusSize(corpus); document++) yield labelsOf(corpus.labels, document);
  for (const node of nodes) yield [node];
}

/** A category's name counts as one of its documents. With no others, it needs its ancestors' names as well. */
function nameText(taxonomy: Taxonomy, node: number, hasDocuments: boolean): string {
  return hasDocuments ? taxonomy.name(node) : pathText(taxonomy.category(node).path);
}

export function pathText(path: readonly string[]): string {
  const [title, ...ancestors] = path.toReversed();
  return joinFields({ title, description: ancestors.join(", ") });
}
