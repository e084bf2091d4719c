import { sharedCopy } from "../../arrays.js";
import { MatrixBuilder, rowCount } from "../../sparse/csr.js";
import type { Vectors } from "../../sparse/int8-vectors.js";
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
  return {
    nodes: sharedCopy(Uint32Array.from([...first.nodes, ...second.nodes])),
    rows: builder.finish(first.rows.columnCount + second.rows.columnCount),
    reranking: {
      ...a,
      columnVectors: joinVectors(a.columnVectors, b.columnVectors),
      biases: sharedCopy(Float32Array.from([...a.biases, ...b.biases])),
      groups: sharedCopy(Uint32Array.from([...a.groups, ...b.groups.map((group) => group + firstGroups)])),
    },
  };
}

function joinVectors(first: Vectors, second: Vectors): Vectors {
  const cells = sharedCopy(first.cells, first.cells.length + second.cells.length);
  const scales = sharedCopy(first.scales, first.scales.length + second.scales.length);
  cells.set(second.cells, first.cells.length);
  scales.set(second.scales, first.scales.length);
  return { cells, scales };
}
