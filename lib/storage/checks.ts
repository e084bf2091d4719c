import type { CosineIndex } from "../engine/cosine-index.js";
import { MAX_GROUPS, type Reranking } from "../engine/engine.js";
import { rowCount, type SparseMatrix } from "../sparse/csr.js";
import { MAX_DIMENSIONS, type Vectors } from "../sparse/int8-vectors.js";
import type { PackedMatrix } from "../sparse/packed-csr.js";
import { MAX_LEVELS, ROOT, type TaxonomyData } from "../taxonomy/taxonomy.js";
import { BRANCH, type DictionaryData } from "../text/languages/dictionary.js";
import { PairTable } from "../text/pair-table.js";
import type { TextBatch } from "../text/text-batch.js";
import { IGNORED } from "../text/tokenizer.js";
import { termCount, type Vocabulary } from "../text/vocabulary.js";
import { damaged } from "./container.js";

export function expect(holds: boolean, part: string): void {
  if (!holds) throw damaged(`${part} is inconsistent`);
}

// `largest` and `rises` are not written inline in each check, so that V8 compiles each loop only once.

function largest(numbers: Uint32Array): number {
  let max = -1;
  for (let i = 0; i < numbers.length; i++) if (numbers[i] > max) max = numbers[i];
  return max;
}

function rises(numbers: Uint32Array, minStep: number): boolean {
  for (let i = 1; i < numbers.length; i++) if (numbers[i] - numbers[i - 1] < minStep) return false;
  return true;
}

export function checkIndexes(indexes: Uint32Array, bound: number, part: string, length?: number): void {
  expect(
    indexes.length === (length ?? indexes.length) && (indexes.length === 0 || largest(indexes) < bound),
    part,
  );
}

export function checkOffsets(offsets: Uint32Array, rows: number, size: number, part: string): void {
  expect(
    offsets.length === rows + 1 && rises(offsets, 0) && offsets[0] === 0 && offsets[rows] === size,
    part,
  );
}

export function checkMatrix(matrix: SparseMatrix, rows: number, columnCount: number, part: string): void {
  expect(matrix.columnCount === columnCount && matrix.values.length === matrix.columns.length, part);
  checkIndexes(matrix.columns, columnCount, part);

  checkOffsets(matrix.offsets, rows, matrix.columns.length, part);
}

export function checkCosineIndex(index: CosineIndex, rows: number, columnCount: number, part: string): void {
  checkMatrix(index.matrix, rows, columnCount, part);
  if (index.transposed !== undefined) checkMatrix(index.transposed, columnCount, rows, part);
}

/** Cells' columns need no check: the accumulator has room for every value of their `columnBits` bits. */
export function checkPacked(matrix: PackedMatrix, rows: number, maxColumns: number, part: string): void {
  expect(matrix.columnCount <= maxColumns, part);
  checkOffsets(matrix.offsets, rows, matrix.cells.length, part);
}

function checkVectors({ cells, scales }: Vectors, dimensions: number, part: string): void {
  expect(cells.length === scales.length * dimensions && cells.byteOffset % 4 === 0, part);
}

export function checkReranking(
  reranking: Reranking,
  matrix: PackedMatrix,
  ranked: number,
  part: string,
): void {
  const { dimensions, rowVectors, columnVectors, biases, groups } = reranking;
  expect(
    dimensions % 64 === 0 && dimensions <= MAX_DIMENSIONS && rowVectors.scales.length <= rowCount(matrix),
    part,
  );
  checkVectors(rowVectors, dimensions, part);
  checkVectors(columnVectors, dimensions, part);
  expect(columnVectors.scales.length === ranked && biases.length === ranked, part);
  checkIndexes(groups, Math.min(matrix.columnCount - ranked, MAX_GROUPS), part, 2 * ranked);
}

export function checkTexts({ bytes, ends }: TextBatch, part: string, count?: number): void {
  checkIndexes(ends, bytes.length, part, count);
  expect(rises(ends, 1), part);
}

export function checkTaxonomy({ parents, names, ids, codes, furtherIds }: TaxonomyData): void {
  const part = "the taxonomy";

  const depths = new Uint8Array(parents.length);
  for (let node = 0; node < parents.length; node++) {
    depths[node] = parents[node] === ROOT ? 1 : depths[parents[node]] + 1;
    if (parents[node] < ROOT || parents[node] >= node || depths[node] > MAX_LEVELS) expect(false, part);
  }

  for (const texts of [names, ids, furtherIds ?? ids, ...codes.map((code) => code.ids)])
    checkTexts(texts, part, parents.length);
}

/** Checks that every row is a term, with no bigrams or 4-grams, and returns the number of terms. */
export function checkTermsOnly(vocabulary: Vocabulary): number {
  expect(vocabulary.weights.length === termCount(vocabulary), "the vocabulary");
  return termCount(vocabulary);
}

export function checkVocabulary(vocabulary: Vocabulary): void {
  const part = "the vocabulary";
  const { words, stems, spellings, weights, bigrams, advertisers, products, subwords } = vocabulary;
  const terms = termCount(vocabulary);
  const checkTable = (slots: Int32Array, min: number, bound: number): void =>
    expect(PairTable.isSound(slots, min, bound), part);
  checkTexts(spellings, part);
  expect(terms <= weights.length, part);
  checkTable(words, IGNORED, terms);
  checkTable(stems, 0, terms);
  if (bigrams) checkTable(bigrams.rows, terms, weights.length);
  if (advertisers) checkTable(advertisers, terms, weights.length);
  if (products) expect(products.shares.length === weights.length, part);
  if (subwords) {
    checkTable(subwords.grams, terms, weights.length);
    checkTable(subwords.deletionVariants, 0, terms);
  }
  if (vocabulary.dictionary) checkDictionary(vocabulary.dictionary);
}

/** A sense is checked when it is read, as most never are. */
function checkDictionary({ languages, buckets, checks, senses, glosses }: DictionaryData): void {
  const part = "the dictionary";
  checkOffsets(buckets, buckets.length - 1, senses.length, part);
  checkTexts(glosses, part);
  expect(
    buckets.length > 2 && Number.isInteger(Math.log2(buckets.length - 1)) && checks.length === senses.length,
    part,
  );
  // A code is printed as it is.
  expect(
    languages.length > 0 &&
      languages.length <= BRANCH &&
      languages.every(({ code }) => /^[a-z]{2,3}$/.test(code)),
    part,
  );
}
