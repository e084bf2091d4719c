import { sharedArray, sharedCopy } from "../../../arrays.js";
import { rowCount, rowLength, type SparseMatrix, transpose } from "../../../sparse/csr.js";
import { checkIndexes, checkMatrix, checkOffsets, expect } from "../../../storage/checks.js";
import { ABSENT } from "../../../text/pair-table.js";
import { type Forks, forkAt } from "./forks.js";

/**
 * Every branch's SVM, laid out so that a search reads the weights of one fork only. The matrix has a row for
 * each (term, fork) pair, and a column is a branch's index within its fork. One more term stands for the bias.
 */
export interface SvmWeights {
  readonly forks: Forks;
  readonly matrix: SparseMatrix;
  /** Term `t` has the rows from `termRows[t]` up to `termRows[t + 1]`… */
  readonly termRows: Uint32Array;
  /** …in the order of their forks. */
  readonly rowForks: Uint32Array;
  /** 1 for each term that is in a training document. */
  readonly seen: Uint8Array;
}

/** Added to every bias to make all decision values positive, since the engine returns only sums above 0. */
export const BIAS_OFFSET = 16;

export function biasTerm({ seen }: SvmWeights): number {
  return seen.length;
}

/** The row of a term at a fork, or `ABSENT`. */
export function rowOf({ termRows, rowForks }: SvmWeights, term: number, fork: number): number {
  let low = termRows[term];
  let high = termRows[term + 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (rowForks[middle] === fork) return middle;
    if (rowForks[middle] < fork) low = middle + 1;
    else high = middle;
  }
  return ABSENT;
}

/** Lays out a matrix of branch × term, which comes in slices of rows. */
export function layOut(slices: readonly SparseMatrix[], forks: Forks, seen: Uint8Array): SvmWeights {
  const forkOfBranch = new Uint32Array(forks.targets.length);
  let widest = 0;
  for (let fork = 0; fork < rowCount(forks); fork++) {
    forkOfBranch.fill(fork, forks.offsets[fork], forks.offsets[fork + 1]);
    widest = Math.max(widest, rowLength(forks, fork));
  }

  // A fork's branches are consecutive, so each term's row only needs cutting where the fork changes.
  const { offsets: termOffsets, columns, values } = transpose(...slices);
  const termRows = sharedArray(Uint32Array, termOffsets.length);
  const rowForks = new Uint32Array(columns.length);
  const offsets = new Uint32Array(columns.length + 1);
  let rows = 0;
  for (let term = 0; term + 1 < termOffsets.length; term++) {
    for (let at = termOffsets[term]; at < termOffsets[term + 1]; at++) {
      const fork = forkOfBranch[columns[at]];
      if (at === termOffsets[term] || fork !== rowForks[rows - 1]) rowForks[rows++] = fork;
      offsets[rows] = at + 1;
      columns[at] -= forks.offsets[fork];
    }
    termRows[term + 1] = rows;
  }
  const matrix = { columnCount: widest, offsets: sharedCopy(offsets, rows + 1), columns, values };
  return { forks, matrix, termRows, rowForks: sharedCopy(rowForks, rows), seen };
}

export function checkWeights(weights: SvmWeights, terms: number, nodeCount: number): void {
  const part = "the SVM";
  const { forks, matrix, termRows, rowForks, seen } = weights;
  expect(seen.length === terms, part);
  checkOffsets(termRows, terms + 1, rowForks.length, part);
  checkIndexes(forks.targets, nodeCount, part);
  checkOffsets(forks.offsets, forkAt(nodeCount), forks.targets.length, part);

  // Each node may be the target of one branch only, besides its own stop, so that a search cannot loop.
  const isEntered = new Uint8Array(nodeCount);
  let widest = 0;
  for (let fork = 0; fork < rowCount(forks); fork++) {
    widest = Math.max(widest, rowLength(forks, fork));
    for (let branch = forks.offsets[fork]; branch < forks.offsets[fork + 1]; branch++) {
      const target = forks.targets[branch];
      if (forkAt(target) !== fork) expect(isEntered[target]++ === 0, part);
    }
  }
  checkMatrix(matrix, rowForks.length, widest, part);
}
