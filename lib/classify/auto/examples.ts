import { MatrixBuilder, rowCount, type SparseMatrix } from "../../engine/matrix.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import { concatTexts, joinFields, packTexts, type TextBatch } from "../../text/text-batch.js";
import { type Corpus, corpusSize, labelMatrix, labelsOf } from "../corpus.js";
import type { TrainingContext } from "../method.js";
import { type Columns, chooseColumns, competingNodes } from "./columns.js";
import { type Features, findFeatures } from "./features.js";

/** A corpus made ready for training: all that does not depend on the settings being tuned. */
export interface Examples {
  /** The documents, then the names of the competing categories. */
  readonly texts: TextBatch;
  /** Example × competing column. */
  readonly labels: SparseMatrix;
  readonly columns: Columns;
  readonly features: Features;
}

export function prepareExamples(corpus: Corpus, context: TrainingContext): Examples {
  const { taxonomy } = context;
  const nodes = competingNodes(taxonomy, corpus.labels);
  const labelled = new Set(corpus.labels.columns);
  const names = Array.from(nodes, (node) => nameText(taxonomy, node, labelled.has(node)));
  const texts = concatTexts([corpus.texts, packTexts(names)]);
  const byNode = labelMatrix(allLabels(corpus, nodes), taxonomy.size);
  const columns = chooseColumns(taxonomy, nodes, byNode);
  byNode.columns.set(byNode.columns.map((node) => columns.columnOfNode[node]));
  return {
    texts,
    labels: { ...byNode, columnCount: nodes.length },
    columns,
    features: findFeatures(texts, context),
  };
}

function* allLabels(corpus: Corpus, nodes: Uint32Array): Generator<number[]> {
  for (let document = 0; document < corpusSize(corpus); document++) yield labelsOf(corpus.labels, document);
  for (const node of nodes) yield [node];
}

/** A category's name counts as one of its documents. With no others, it needs its ancestors' names as well. */
function nameText(taxonomy: Taxonomy, node: number, hasDocuments: boolean): string {
  const lineage = hasDocuments ? [node] : taxonomy.lineage(node).reverse();
  const [title, ...ancestors] = lineage.map((node) => taxonomy.name(node));
  return joinFields({ title, description: ancestors.join(", ") });
}

/** Turns rows of competing columns into rows of those and their groups. */
export function withGroups(matrix: SparseMatrix, { groups, count }: Columns): SparseMatrix {
  const builder = new MatrixBuilder();
  const lastRow = new Int32Array(count).fill(-1);
  for (let row = 0; row < rowCount(matrix); row++) {
    const add = (column: number): void => {
      if (lastRow[column] !== row) builder.add(column, 1);
      lastRow[column] = row;
    };
    for (let at = matrix.offsets[row]; at < matrix.offsets[row + 1]; at++) {
      const column = matrix.columns[at];
      add(column);
      add(groups[2 * column]);
      add(groups[2 * column + 1]);
    }
    builder.endRow();
  }
  return builder.finish(count);
}
