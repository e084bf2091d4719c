// Each flag is an NBSVM (Wang and Manning, 2012): a linear SVM over binary features that naive Bayes's log-count ratios scale.
import { range, sharedArray } from "../../arrays.js";
import { MatrixBuilder, type SparseMatrix } from "../../sparse/csr.js";
import { topKBy } from "../../sparse/top-k.js";
import { packBigrams } from "../../text/bigrams.js";
import { ABSENT, PairTable } from "../../text/pair-table.js";
import type { TextBatch } from "../../text/text-batch.js";
import { createTokenizer, termCount, type Vocabulary } from "../../text/vocabulary.js";
import { binarySample, fitLogit } from "../training/conditional-logit.js";
import { trainSvm } from "../training/linear-svm.js";
import { hashText } from "../training/near-duplicates.js";
import { CELL_PADDING, FlagFeatures, type Flags } from "./flags.js";

/** Refitted by bench/fit/flags.ts. */
export const FLAG_TRAINING = { cost: 2.4, ratioPower: 0.5, smoothing: 0.15 };
const TOLERANCE = 0.02;
/** The SVM's bias is fixed, so that only words raise a flag, however common it is in the examples. */
const BIAS = -1;
/** For the same reason, an ad with no evidence has at most these log-odds, which are below those for a review. */
const MAX_PRIOR = Math.log(0.01);
/** Each takes some 30 bytes of the model. */
const MAX_BIGRAMS = 20_000;
const FOLDS = 5;
/** How firmly Platt scaling keeps to its prior, which matters when there are few documents. */
const PLATT_PENALTY = 0.3;

/** Log-odds = slope · the SVM's margin + intercept. */
export interface Platt {
  readonly slope: number;
  readonly intercept: number;
}

export interface FlagLabels {
  readonly name: string;
  /** Indexes of examples. Those in neither list teach this flag nothing. */
  readonly positives: readonly number[];
  readonly negatives: readonly number[];
  readonly platt: Platt;
  /** Otherwise `platt` is only the prior of a fit by cross-validation. */
  readonly isCalibrated?: boolean;
}

export interface FlagExamples {
  readonly texts: TextBatch;
  /** How much each counts in the loss. */
  readonly weights: readonly number[];
  /** How much each counts towards choosing the bigrams. One needs a total of 2. */
  readonly bigramCounts: readonly number[];
  /** Indexes of innocent phrases. Those of two words are idioms, unless a third of their uses are in flagged examples. */
  readonly lookAlikes: readonly number[];
}

export function trainFlags(
  vocabulary: Vocabulary,
  examples: FlagExamples,
  labels: readonly FlagLabels[],
): Omit<Flags, "topicShares" | "topicWeight"> {
  const { rowCount, ...rows } = chooseBigrams(
    vocabulary,
    examples,
    new Set(labels.flatMap(({ positives }) => positives)),
  );
  const matrix = featureMatrix(vocabulary, examples.texts, rows, rowCount);
  const cells = sharedArray(Int8Array, rowCount * labels.length + CELL_PADDING);
  const [scales, biases] = [new Float32Array(labels.length), new Float32Array(labels.length)];
  for (const [flag, own] of labels.entries()) {
    const weights = trainNbSvm(matrix, examples.weights, own.positives, own.negatives);
    const { slope, intercept } = own.isCalibrated ? own.platt : calibrate(matrix, examples, own);
    const unit = weights.reduce((largest, weight) => Math.max(largest, Math.abs(weight)), 1e-6) / 127;
    for (let row = 0; row < rowCount; row++)
      cells[row * labels.length + flag] = Math.round(weights[row] / unit);
    scales[flag] = slope * unit;
    biases[flag] = slope * BIAS + intercept;
  }
  return { names: labels.map(({ name }) => name), ...rows, cells, scales, biases };
}

type Rows = Pick<Flags, "bigrams" | "idiomStart">;

function chooseBigrams(
  vocabulary: Vocabulary,
  { texts, bigramCounts, lookAlikes }: FlagExamples,
  flagged: ReadonlySet<number>,
): Rows & { rowCount: number } {
  const [tokenizer, terms, places] = [createTokenizer(vocabulary), termCount(vocabulary), new PairTable()];
  const isLookAlike = new Set(lookAlikes);
  const found: { first: number; second: number; count: number; ofFlagged: number; isListed: boolean }[] = [];
  for (const [text, count] of bigramCounts.entries()) {
    const size = count > 0 ? tokenizer.scan(texts, text) : 0;
    for (let at = 1; at < size; at++) {
      const [first, second] = [tokenizer.tokens[at - 1], tokenizer.tokens[at]];
      if (Math.min(first, second) < 0 || Math.max(first, second) >= terms) continue;
      if (places.get(first, second) === ABSENT)
        places.set(first, second, found.push({ first, second, count: 0, ofFlagged: 0, isListed: false }) - 1);
      const bigram = found[places.get(first, second)];
      bigram.count += count;
      bigram.ofFlagged += flagged.has(text) ? count : 0;
      bigram.isListed ||= size === 2 && isLookAlike.has(text);
    }
  }
  const common = topKBy(
    found.filter(({ count }) => count >= 2),
    ({ count }) => count,
    MAX_BIGRAMS,
  );
  const isIdiom = ({ isListed, count, ofFlagged }: (typeof found)[number]): boolean =>
    isListed && 3 * ofFlagged < count;
  const [plain, idioms] = [false, true].map((wanted) =>
    common.filter((bigram) => isIdiom(bigram) === wanted),
  );
  const rows = new PairTable();
  for (const { first, second } of [...plain, ...idioms]) rows.set(first, second, terms + rows.size);
  return { bigrams: packBigrams(rows), idiomStart: terms + plain.length, rowCount: terms + rows.size };
}

function featureMatrix(vocabulary: Vocabulary, texts: TextBatch, rows: Rows, rowCount: number): SparseMatrix {
  const [tokenizer, builder] = [createTokenizer(vocabulary), new MatrixBuilder()];
  const features = new FlagFeatures(rows, termCount(vocabulary), rowCount);
  for (let text = 0; text < texts.ends.length; text++) {
    const count = tokenizer.scan(texts, text);
    features.read(tokenizer.tokens, count);
    for (let at = 0; at < features.size; at++) builder.add(features.rows[at], features.value);
    builder.endRow();
  }
  return builder.finish(rowCount);
}

/** The square of each feature's scale, which is a power of its log-count ratio's magnitude. */
function squaredScales(
  matrix: SparseMatrix,
  positives: readonly number[],
  negatives: readonly number[],
): Float32Array {
  const { offsets, columns, columnCount } = matrix;
  const [ofPositives, ofNegatives] = [positives, negatives].map((examples) => {
    const counts = new Float32Array(columnCount);
    for (const example of examples)
      for (let at = offsets[example]; at < offsets[example + 1]; at++) counts[columns[at]]++;
    return { counts, total: counts.reduce((sum, count) => sum + count, 1) };
  });
  const { smoothing, ratioPower } = FLAG_TRAINING;
  const balance = ofPositives.total / ofNegatives.total;
  return ofPositives.counts.map(
    (count, row) =>
      Math.abs(Math.log((count + smoothing) / (balance * ofNegatives.counts[row] + smoothing))) **
      (2 * ratioPower),
  );
}

function trainNbSvm(
  matrix: SparseMatrix,
  exampleWeights: readonly number[],
  positives: readonly number[],
  negatives: readonly number[],
): Float32Array {
  const { offsets, columns, values } = matrix;
  // The scales go into the updates, so that the weights apply to the features as they are.
  const squares = squaredScales(matrix, positives, negatives);
  const weights = new Float32Array(matrix.columnCount);
  const primal = {
    score: (example: number): number => marginOf(weights, matrix, example),
    add(example: number, step: number): void {
      for (let at = offsets[example]; at < offsets[example + 1]; at++)
        weights[columns[at]] += step * values[at] * squares[columns[at]];
    },
    squaredNorm(example: number): number {
      let sum = 0;
      for (let at = offsets[example]; at < offsets[example + 1]; at++)
        sum += values[at] ** 2 * squares[columns[at]];
      return sum;
    },
  };
  const settings = { cost: FLAG_TRAINING.cost, tolerance: TOLERANCE, exampleWeights };
  trainSvm(primal, positives.concat(negatives), positives.length, settings, 0);
  return weights;
}

function marginOf(
  weights: Float32Array,
  { offsets, columns, values }: SparseMatrix,
  example: number,
): number {
  let sum = BIAS;
  for (let at = offsets[example]; at < offsets[example + 1]; at++) sum += weights[columns[at]] * values[at];
  return sum;
}

/** Platt scaling of out-of-fold margins. Copies of a text share a fold. */
function calibrate(
  matrix: SparseMatrix,
  { texts, weights }: FlagExamples,
  { positives, negatives, platt }: FlagLabels,
): Platt {
  const samples = range(FOLDS).flatMap((fold) => {
    const isHeldOut = (example: number): boolean => hashText(texts, example) % FOLDS === fold;
    const [some, others] = [positives, negatives].map((examples) => examples.filter((at) => !isHeldOut(at)));
    if (some.length === 0 || others.length === 0) return [];
    const svm = trainNbSvm(matrix, weights, some, others);
    return [positives, negatives].flatMap((examples) =>
      examples
        .filter(isHeldOut)
        .map((at) => binarySample([marginOf(svm, matrix, at), 1], examples === positives)),
    );
  });
  const [slope, intercept] = fitLogit(
    samples,
    [platt.slope, platt.intercept],
    [PLATT_PENALTY, PLATT_PENALTY],
  );
  return { slope, intercept: Math.min(intercept, MAX_PRIOR - slope * BIAS) };
}
