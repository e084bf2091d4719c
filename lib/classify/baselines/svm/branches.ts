import type { Slice } from "../../../parallel/workers.js";
import { Random } from "../../../random.js";
import { Accumulator } from "../../../sparse/accumulator.js";
import { MatrixBuilder, rowCount, rowLength, type SparseMatrix } from "../../../sparse/csr.js";
import { type LinearSpace, trainSvm } from "../../training/linear-svm.js";
import type { Forks } from "./forks.js";
import { LIFT } from "./weights.js";

export interface BranchInput {
  /** Unit vectors. */
  readonly documents: SparseMatrix;
  readonly forks: Forks;
  /** Branch × the documents that take it. */
  readonly takers: SparseMatrix;
}

const COST = 1;
/** The feature that every document has, whose weight is the bias. */
const CONSTANT = 0.3;
const MIN_WEIGHT = 0.05;
/** Past both of these, a branch meets a sample of its siblings' documents, or a wide fork's cost would be quadratic. */
const MAX_RIVALS = 8192;
const MAX_RIVALS_PER_TAKER = 64;

class Space implements LinearSpace {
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
    this.bias += step * CONSTANT ** 2;
  }

  square(document: number): number {
    return Math.sign(rowLength(this.documents, document)) + CONSTANT ** 2;
  }

  /** Ends a row of `builder` with the weights and the bias, and starts afresh. */
  drainInto(builder: MatrixBuilder): void {
    this.weights.addLargest(builder, Number.POSITIVE_INFINITY, MIN_WEIGHT);
    builder.add(this.documents.columnCount, this.bias + LIFT);
    builder.endRow();
    this.weights.clear();
    this.bias = 0;
  }
}

/** A branch, with the stretch of `takers` that its fork has. */
interface Job {
  readonly branch: number;
  readonly from: number;
  readonly to: number;
  /** How many of those to look at: none where there is no choice to learn. */
  readonly work: number;
}

function* jobs({ forks, takers }: BranchInput): Generator<Job> {
  for (let fork = 0; fork < rowCount(forks); fork++) {
    const [first, end] = [forks.offsets[fork], forks.offsets[fork + 1]];
    const [from, to] = [takers.offsets[first], takers.offsets[end]];
    for (let branch = first; branch < end; branch++) {
      const most = Math.max(MAX_RIVALS, MAX_RIVALS_PER_TAKER * rowLength(takers, branch));
      yield { branch, from, to, work: end - first > 1 ? Math.min(to - from, most) : 0 };
    }
  }
}

/** Slices count units of work and not branches, since the few near the root cost as much as all the leaves. */
export function totalWork(input: BranchInput): number {
  let total = 0;
  for (const { work } of jobs(input)) total += work + 1;
  return total;
}

/** Trains each branch whose work starts in the slice against its siblings, and gives a row of weights for each. */
export function trainBranches(input: BranchInput & Slice): SparseMatrix {
  const { documents, takers } = input;
  const space = new Space(documents);
  const builder = new MatrixBuilder();
  const lastBranch = new Int32Array(rowCount(documents)).fill(-1);

  const train = ({ branch, from, to, work }: Job): void => {
    const examples = Array.from(takers.columns.subarray(takers.offsets[branch], takers.offsets[branch + 1]));
    const positives = examples.length;
    for (const document of examples) lastBranch[document] = branch;
    const random = new Random(branch);
    for (let i = 0; i < work; i++) {
      const document = takers.columns[from + (work < to - from ? random.below(to - from) : i)];
      if (lastBranch[document] !== branch) examples.push(document);
      lastBranch[document] = branch;
    }
    trainSvm(space, examples, positives, { cost: COST, tolerance: 0.001 }, branch);
    space.drainInto(builder);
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
