import { type NumberArray, sharedCopy } from "../../arrays.js";
import { MatrixBuilder, rowCount } from "../../sparse/csr.js";
import type { UnpackedModel } from "./merge-base-models.js";

/**
 * A mixture of two models over the same features, made by concatenating their columns. One softmax spans both, so a
 * category's probability is the sum of its two columns', and the model with the larger logits decides an ad.
 */
export function mixtureOf(first: UnpackedModel, second: UnpackedModel): UnpackedModel {
  const [a, b] = [first.reranking, second.reranking];
  const firstGroups = first.rows.columnCount - first.nodes.length;
  const builder = new MatrixBuilder();
  // The classes of both come before the groups of either.
  const append = ({ rows, nodes }: UnpackedModel, row: number, shift: number, groupShift: number): void => {
    for (let at = rows.offsets[row]; at < rows.offsets[row + 1]; at++) {
      const column = rows.columns[at];
      builder.add(column + (column < nodes.length ? shift : groupShift), rows.values[at]);
    }
  };
  for (let row = 0; row < rowCount(first.rows); row++) {
    append(first, row, 0, second.nodes.length);
    append(second, row, first.nodes.length, first.rows.columnCount);
    builder.endRow();
  }
  const cells = concat(a.columnVectors.cells, b.columnVectors.cells);
  const columnVectors = { cells, scales: concat(a.columnVectors.scales, b.columnVectors.scales) };
  const shifted = b.groups.map((group) => group + firstGroups);
  return {
    nodes: concat(first.nodes, second.nodes),
    rows: builder.finish(first.rows.columnCount + second.rows.columnCount),
    reranking: { ...a, columnVectors, biases: concat(a.biases, b.biases), groups: concat(a.groups, shifted) },
  };
}

function concat<T extends NumberArray>(first: T, second: T): T {
  const both = sharedCopy(first, first.length + second.length);
  both.set(second, first.length);
  return both;
}
