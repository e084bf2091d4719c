// A right checksum shows that a file is as it was written, not that its writer was sound. These checks keep
// every index within its array.
import type { ArrayType, NumberArray } from "../arrays.js";
import type { CosineIndex } from "../engine/cosine-index.js";
import { MAX_GROUPS, type Refinement } from "../engine/engine.js";
import { rowCount, type SparseMatrix } from "../sparse/csr.js";
import { MAX_DIMENSIONS, type Vectors } from "../sparse/int8-vectors.js";
import type { PackedMatrix } from "../sparse/packed-csr.js";
import { MAX_LEVELS, ROOT, type TaxonomyData } from "../taxonomy/taxonomy.js";
import { ANALYZER_NAMES } from "../text/analyzer.js";
import { PairTable } from "../text/pair-table.js";
import type { TextBatch } from "../text/text-batch.js";
import { IGNORED } from "../text/tokenizer.js";
import { termCount, type Vocabulary } from "../text/vocabulary.js";
import { damaged } from "./container.js";

export function expect(holds: boolean, part: string): void {
  if (!holds) throw damaged(`${part} is inconsistent`);
}

export function checkArray<T extends NumberArray>(
  array: T,
  type: ArrayType<T>,
  part: string,
  length?: number,
): void {
  expect(array instanceof type && (length === undefined || array.length === length), part);
}

// The loops are functions of their own, which V8 compiles once for all their callers.

function largest(numbers: Uint32Array): number {
  let most = -1;
  for (let i = 0; i < numbers.length; i++) if (numbers[i] > most) most = numbers[i];
  return most;
}

function rises(numbers: Uint32Array, leastStep: number): boolean {
  for (let i = 1; i < numbers.length; i++) if (numbers[i] - numbers[i - 1] < leastStep) return false;
  return true;
}

export function checkIndexes(indexes: Uint32Array, bound: number, part: string, length?: number): void {
  checkArray(indexes, Uint32Array, part, length);
  expect(indexes.length === 0 || largest(indexes) < bound, part);
}

export function checkOffsets(offsets: Uint32Array, rows: number, size: number, part: string): void {
  checkArray(offsets, Uint32Array, part, rows + 1);
  expect(rises(offsets, 0) && offsets[0] === 0 && offsets[rows] === size, part);
}

export function checkMatrix(matrix: SparseMatrix, rows: number, columnCount: number, part: string): void {
  expect(matrix.columnCount === columnCount && !("cells" in matrix), part);
  checkIndexes(matrix.columns, columnCount, part);
  checkArray(matrix.values, Float32Array, part, matrix.columns.length);
  checkOffsets(matrix.offsets, rows, matrix.columns.length, part);
}

export function checkCosineIndex(index: CosineIndex, rows: number, columnCount: number, part: string): void {
  checkMatrix(index.matrix, rows, columnCount, part);
  if (index.transposed !== undefined) checkMatrix(index.transposed, columnCount, rows, part);
  expect(index.refinement === undefined, part);
}

/** The engines tolerate any column in a packed cell. */
export function checkPacked(matrix: PackedMatrix, rows: number, mostColumns: number, part: string): void {
  expect(
    Number.isInteger(matrix.columnCount) &&
      matrix.columnCount >= 0 &&
      matrix.columnCount <= mostColumns &&
      Number.isFinite(matrix.scale),
    part,
  );
  checkArray(matrix.cells, Int32Array, part);
  checkOffsets(matrix.offsets, rows, matrix.cells.length, part);
}

function checkVectors({ cells, scales }: Vectors, dimensions: number, part: string, count?: number): void {
  checkArray(scales, Float32Array, part, count);
  checkArray(cells, Int8Array, part, scales.length * dimensions);
  expect(cells.byteOffset % 4 === 0, part);
}

export function checkRefinement(
  refinement: Refinement,
  matrix: PackedMatrix,
  ranked: number,
  part: string,
): void {
  const { dimensions, rowVectors, columnVectors, biases, groups } = refinement;
  expect(
    Number.isInteger(dimensions) &&
      dimensions >= 0 &&
      dimensions % 64 === 0 &&
      dimensions <= MAX_DIMENSIONS &&
      rowVectors.scales.length <= rowCount(matrix),
    part,
  );
  checkVectors(rowVectors, dimensions, part);
  checkVectors(columnVectors, dimensions, part, ranked);
  checkArray(biases, Float32Array, part, ranked);
  checkIndexes(groups, Math.min(matrix.columnCount - ranked, MAX_GROUPS), part, 2 * ranked);
}

export function checkTexts({ bytes, ends }: TextBatch, part: string, count?: number): void {
  checkArray(bytes, Uint8Array, part);
  checkIndexes(ends, bytes.length, part, count);
  expect(rises(ends, 1), part);
}

function checkTable(slots: Int32Array, least: number, bound: number, part: string): void {
  checkArray(slots, Int32Array, part);
  expect(PairTable.isSound(slots, least, bound), part);
}

export function checkNumbers(numbers: readonly number[], part: string): void {
  expect(numbers.every(Number.isFinite), part);
}

export function checkTaxonomy({ parents, names, ids, scheme = "", codes }: TaxonomyData): void {
  const part = "the taxonomy";
  checkArray(parents, Int32Array, part);
  const depths = new Uint8Array(parents.length);
  for (let node = 0; node < parents.length; node++) {
    depths[node] = parents[node] === ROOT ? 1 : depths[parents[node]] + 1;
    if (parents[node] < ROOT || parents[node] >= node || depths[node] > MAX_LEVELS) expect(false, part);
  }
  expect(
    [scheme, ...codes.map((code) => code.scheme)].every((name) => typeof name === "string"),
    part,
  );
  for (const texts of [names, ids, ...codes.map((code) => code.ids)]) checkTexts(texts, part, parents.length);
}

export function checkVocabulary(vocabulary: Vocabulary): void {
  const part = "the vocabulary";
  const { analyzer, words, stems, spellings, weights, bigrams, subwords } = vocabulary;
  checkTexts(spellings, part);
  checkArray(weights, Float32Array, part);
  const terms = termCount(vocabulary);
  expect(ANALYZER_NAMES.includes(analyzer) && terms <= weights.length, part);
  checkTable(words, IGNORED, terms, part);
  checkTable(stems, 0, terms, part);
  if (bigrams !== undefined) {
    checkTable(bigrams.rows, terms, weights.length, part);
    checkArray(bigrams.filter, Int32Array, part);
  }
  if (subwords !== undefined) {
    checkTable(subwords.grams, terms, weights.length, part);
    checkTable(subwords.typos, 0, terms, part);
  }
}
