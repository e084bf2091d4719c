import { MatrixBuilder, rowCount, type SparseMatrix, stack } from "../../sparse/csr.js";
import { concatTexts, selectTexts, type TextBatch } from "../../text/text-batch.js";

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

export function selectDocuments({ texts, labels }: Corpus, documents: readonly number[]): Corpus {
  return {
    texts: selectTexts(texts, documents),
    labels: labelMatrix(
      documents.map((document) => labelsOf(labels, document)),
      labels.columnCount,
    ),
  };
}

export function joinCorpora(corpora: readonly Corpus[]): Corpus {
  return {
    texts: concatTexts(corpora.map(({ texts }) => texts)),
    labels: stack(corpora.map(({ labels }) => labels)),
  };
}
