import type { Slice } from "../../../parallel/workers.js";
import { Random } from "../../../random.js";
import { Accumulator } from "../../../sparse/accumulator.js";
import { MatrixBuilder, rowCount, rowLength, type SparseMatrix } from "../../../sparse/csr.js";
import { type PrimalWeights, trainSvm } from "../../training/linear-svm.js";
import type { TrainingContext } from "../../training/trainer.js";
import { type Forks, findForks } from "./forks.js";
import { BIAS_OFFSET, layOut, type SvmWeights } from "./weights.js";

interface BranchInput {
  /** Unit vectors. */
  readonly documents: SparseMatrix;
  readonly forks: Forks;
  /** Branch × the documents that take it. */
  readonly members: SparseMatrix;
}

const COST = 1;
/** The value of the constant feature, as LIBLINEAR's `-B`. */
const INTERCEPT_SCALING = 0.3;
const MIN_WEIGHT = 0.05;
/** Negatives are subsampled to the larger of these limits, or training would be quadratic in a fork's branches. */
const MAX_NEGATIVES = 8192;
const MAX_NEGATIVES_PER_POSITIVE = 64;

class BranchWeights implements PrimalWeights {
  private readonly weights: Accumulator;
  private bias = 0;

  constructor(private readonly documents: SparseMatrix) {
    this.weights = new Accumulator(documents.columnCount);
  }

  score(document: number): number {
    const { offsets, columns, values } = this.documents;
    const { sums } = this.weights;
    let dot = this.bias;
    for (let at = offsets[document], end = offsets[document + 1]; at < end; at++)
      dot += sums[columns[at]] * values[at];
    return dot;
  }

  add(document: number, step: number): void {
    this.weights.addRow(this.documents, document, step);
    this.bias += step * INTERCEPT_SCALING ** 2;
  }

  squaredNorm(document: number): number {
    return Math.sign(rowLength(this.documents, document)) + INTERCEPT_SCALING ** 2;
  }

  /** Ends a row of `builder` with the weights and the bias, and starts afresh. */
  drainInto(builder: MatrixBuilder): void {
    this.weights.addLargest(builder, Number.POSITIVE_INFINITY, MIN_WEIGHT);
    builder.add(this.documents.columnCount, this.bias + BIAS_OFFSET);
    builder.endRow();
    this.weights.clear();
    this.bias = 0;
  }
}

/** A branch to train. Its fork's documents are `members.columns` from `from` up to `to`. */
interface Job {
  readonly branch: number;
  readonly from: number;
  readonly to: number;
  /** How many of those documents are drawn as candidate negatives: 0 if the fork has only this branch. */
  readonly work: number;
}

function* jobs({ forks, members }: BranchInput): Generator<Job> {
  for (let fork = 0; fork < rowCount(forks); fork++) {
    const [first, end] = [forks.offsets[fork], forks.offsets[fork + 1]];
    const [from, to] = [members.offsets[first], members.offsets[end]];
    for (let branch = first; branch < end; branch++) {
      const maxNegatives = Math.max(MAX_NEGATIVES, MAX_NEGATIVES_PER_POSITIVE * rowLength(members, branch));
      yield { branch, from, to, work: end - first > 1 ? Math.min(to - from, maxNegatives) : 0 };
    }
  }
}

/** Threads split this total and not the branches, since the few near the root cost as much as all the leaves. */
function totalWork(input: BranchInput): number {
  let total = 0;
  for (const { work } of jobs(input)) total += work + 1;
  return total;
}

/** A top-down hierarchical SVM: at each fork, one-vs-rest among its branches. */
export async function trainHierarchicalSvm(
  documents: SparseMatrix,
  labels: SparseMatrix,
  { taxonomy, workers, onProgress }: TrainingContext,
): Promise<SvmWeights> {
  const input = { documents, ...findForks(taxonomy, labels) };
  const slices = await workers.overSlices(trainBranches, input, totalWork(input), (done) =>
    onProgress("training", done),
  );
  const seen = new Uint8Array(documents.columnCount);
  for (const term of documents.columns) seen[term] = 1;
  return layOut(slices, input.forks, seen);
}

/** Trains each branch whose work starts in the slice against its siblings, and gives a row of weights for each. */
export function trainBranches(input: BranchInput & Slice): SparseMatrix {
  const { documents, members } = input;
  const primal = new BranchWeights(documents);
  const builder = new MatrixBuilder();
  const lastBranch = new Int32Array(rowCount(documents)).fill(-1);

  const train = ({ branch, from, to, work }: Job): void => {
    const examples = Array.from(
      members.columns.subarray(members.offsets[branch], members.offsets[branch + 1]),
    );
    const positives = examples.length;
    for (const document of examples) lastBranch[document] = branch;
    const random = new Random(branch);
    for (let i = 0; i < work; i++) {
      const document = members.columns[from + (work < to - from ? random.below(to - from) : i)];
      if (lastBranch[document] !== branch) examples.push(document);
      lastBranch[document] = branch;
    }
    trainSvm(primal, examples, positives, { cost: COST, tolerance: 0.001 }, branch);
    primal.drainInto(builder);
  };

  let done = 0;
  for (const job of jobs(input)) {
    if (done >= input.to) break;
    if (done >= input.from) {
      if (job.work > 0) train(job);
      else builder.endRow();
    }
    done += job.work + 1;
  }
  return builder.finish(documents.columnCount + 1);
}
