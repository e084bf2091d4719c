import { MatrixBuilder, rowCount, type SparseMatrix, stack } from "../../sparse/csr.js";
import { concatTexts, packTexts, selectTexts, type TextBatch } from "../../text/text-batch.js";

/** Labelled documents. */
export interface Corpus {
  readonly texts: TextBatch;
  /** Document × taxonomy node, with a 1 for each label. */
  readonly labels: SparseMatrix;
}

export function corpusSize({ labels }: Corpus): number {
  return rowCount(labels);
}

/** The columns of one row. */
export function labelsOf({ offsets, columns }: SparseMatrix, document: number): number[] {
  return Array.from(columns.subarray(offsets[document], offsets[document + 1]));
}

export function labelMatrix(labels: Iterable<Iterable<number>>, nodeCount: number): SparseMatrix {
  const builder = new MatrixBuilder();
  for (const nodes of labels) {
    for (const node of nodes) builder.add(node, 1);
    builder.endRow();
  }
  return builder.finish(nodeCount);
}

export function corpusOf(
  documents: readonly (readonly [text: string, nodes: readonly number[]])[],
  nodeCount: number,
): Corpus {
  const labels = documents.map(([, nodes]) => nodes);
  return { texts: packTexts(documents.map(([text]) => text)), labels: labelMatrix(labels, nodeCount) };
}

export function selectDocuments({ texts, labels }: Corpus, documents: readonly number[]): Corpus {
  return { texts: selectTexts(texts, documents), labels: selectRows(labels, documents) };
}

export function selectRows(matrix: SparseMatrix, rows: readonly number[]): SparseMatrix {
  const { columnCount, offsets, columns, values } = matrix;
  const builder = new MatrixBuilder();
  for (const row of rows) {
    for (let at = offsets[row]; at < offsets[row + 1]; at++) builder.add(columns[at], values[at]);
    builder.endRow();
  }
  return builder.finish(columnCount);
}

export function joinCorpora(corpora: readonly Corpus[]): Corpus {
  return {
    texts: concatTexts(corpora.map(({ texts }) => texts)),
    labels: stack(corpora.map(({ labels }) => labels)),
  };
}
