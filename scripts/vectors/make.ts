// Remakes assets/english.vectors: word vectors whose sum over a text comes near a sentence encoder's embedding of it.
import { covariance, EigenvalueDecomposition, Matrix } from "ml-matrix";
import { range, sumOf } from "../../dist/arrays.js";
import { ENGLISH_VECTORS } from "../../dist/assets.js";
import { writeContainer } from "../../dist/io/write/model-file.js";
import { MatrixBuilder } from "../../dist/sparse/csr.js";
import { createVectors, norm } from "../../dist/sparse/int8-vectors.js";
import { packTexts } from "../../dist/text/text-batch.js";
import type { WordVectors } from "../../dist/text/word-vectors.js";
import { encode, wordPieces } from "./encoder.ts";
import { ridgeSolver } from "./ridge.ts";
import { readTexts, wordsOf } from "./texts.ts";

const DIMENSIONS = 192;
/** A text's sum is divided by its length to this power. */
const LENGTH_POWER = 0.6;
/** The penalty on a vector's distance from the embedding of its word alone. */
const RIDGE = 1;
/** A component is divided by its variance to this power: 0.5 would whiten fully. */
const WHITENING = 0.15;
/** Cells run from −15 to 15, not ±127: that costs no accuracy, and the table compresses to half its size. */
const MAX_CELL = 15;
const TEXTS_FOR_PCA = 30_000;

/** The principal components, largest first, as functions that project an embedding. */
function principalComponents(embeddings: readonly Float32Array[]): ((embedding: Float32Array) => number)[] {
  const step = Math.ceil(embeddings.length / TEXTS_FOR_PCA);
  const sample = new Matrix(embeddings.filter((_, at) => at % step === 0));
  const mean = sample.mean("column");
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(covariance(sample), {
    assumeSymmetric: true,
  });
  const largestFirst = range(mean.length).sort(
    (left, right) => realEigenvalues[right] - realEigenvalues[left],
  );
  return largestFirst.slice(0, DIMENSIONS).map((component) => {
    const axis = eigenvectorMatrix.getColumn(component);
    const scale = (realEigenvalues[largestFirst[0]] / realEigenvalues[component]) ** WHITENING;
    return (embedding) => {
      let sum = 0;
      for (let d = 0; d < axis.length; d++) sum += (embedding[d] - mean[d]) * axis[d];
      return scale * sum;
    };
  });
}

const { texts, words } = readTexts(await wordPieces());
console.error(`encoding ${texts.length} texts and ${words.length} words`);
const [ofTexts, ofWords] = [await encode(texts), await encode(words)];

const numberOfWord = new Map(words.map((word, at) => [word, at]));
const design = new MatrixBuilder();
for (const text of texts) {
  const own = wordsOf(text).flatMap((word) => numberOfWord.get(word) ?? []);
  for (const word of own) design.add(word, own.length ** -LENGTH_POWER);
  design.endRow();
}
const solve = ridgeSolver(design.finish(words.length), RIDGE);
const components = principalComponents(ofTexts).map((project) =>
  solve(Float64Array.from(ofTexts, project), Float64Array.from(ofWords, project)),
);

// A vector's length is its word's importance. They are scaled together, to a root mean square length of 1.
const fitted = words.map((_, word) => Float32Array.from(components, (values) => values[word]));
const scale = (sumOf(fitted, (vector) => norm(vector) ** 2) / words.length) ** -0.5;
const vectors = createVectors(words.length, DIMENSIONS);
for (const [word, vector] of fitted.entries()) {
  const step = Math.max(...vector.map(Math.abs)) / MAX_CELL;
  vectors.cells.set(
    vector.map((value) => Math.round(value / step)),
    word * DIMENSIONS,
  );
  vectors.scales[word] = scale * step;
}
const table: WordVectors = { words: packTexts(words), dimensions: DIMENSIONS, vectors };
await writeContainer(ENGLISH_VECTORS, table);
