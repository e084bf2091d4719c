// The starter corpus's lines and phrases, each labelled with a category of another taxonomy.

import { meanEmbeddings } from "../../classify/linear/features/embeddings.js";
import { idfWeighted } from "../../classify/linear/features/features.js";
import { labelsOf } from "../../classify/training/corpus.js";
import { Accumulator } from "../../sparse/accumulator.js";
import { type SparseMatrix, transpose } from "../../sparse/csr.js";
import { addVector, dotVector } from "../../sparse/int8-vectors.js";
import { packTexts } from "../../text/text-batch.js";
import { documentVectors } from "../../text/tf-idf.js";
import { type LabelledLine, textOfLine } from "./corpus-lines.js";
import type { TopicMatches } from "./topic-matches.js";
import type { TopicSums } from "./topic-sums.js";

/** A line's score for a category is ln(its topic's share), plus its cosines with the path, times these. Refitted by bench/fit/zero-shot.ts. */
export const PSEUDO_LABELS = { embedding: 15, tfIdf: 10 };
/** A topic's lines are labelled only if its categories have this share between them. */
const MIN_TOTAL_SHARE = 0.5;

export interface PseudoLabelled {
  readonly lines: readonly LabelledLine[];
  /** Each line's tf-idf vector. */
  readonly documents: SparseMatrix;
}

/** Gives each line the nearest of its topic's categories. The `node` of a line in `ofTopics` is its topic. */
export function pseudoLabel(
  ofTopics: readonly LabelledLine[],
  { features }: TopicSums,
  { assigned, names, paths }: TopicMatches,
): PseudoLabelled {
  const byTopic = transpose(assigned);
  const sharesOf = (topic: number): Float32Array =>
    byTopic.values.subarray(byTopic.offsets[topic], byTopic.offsets[topic + 1]);
  const placed = ofTopics.filter(
    ({ node }) => sharesOf(node).reduce((sum, share) => sum + share, 0) >= MIN_TOTAL_SHARE,
  );
  const texts = packTexts(placed.map(({ line }) => textOfLine(line)));
  const documents = documentVectors(idfWeighted(features, 1), texts);
  const embeddings = meanEmbeddings(documents, features.rowVectors, features.dimensions);
  const embedding = new Float32Array(features.dimensions);
  const words = new Accumulator(documents.columnCount);
  const lines = placed.map(({ line, node: topic }, at) => {
    addVector(embedding.fill(0), embeddings, at, PSEUDO_LABELS.embedding);
    words.clear();
    words.addRow(documents, at, PSEUDO_LABELS.tfIdf);
    const [nodes, shares] = [labelsOf(byTopic, topic), sharesOf(topic)];
    const scores = nodes.map(
      (node, i) => Math.log(shares[i]) + dotVector(embedding, paths, node) + dotRow(names, node, words.sums),
    );
    return { line, node: nodes[scores.indexOf(Math.max(...scores))] };
  });
  return { lines, documents };
}

function dotRow({ offsets, columns, values }: SparseMatrix, row: number, dense: ArrayLike<number>): number {
  let sum = 0;
  for (let at = offsets[row]; at < offsets[row + 1]; at++) sum += values[at] * dense[columns[at]];
  return sum;
}
