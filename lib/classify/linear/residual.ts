import { MatrixBuilder, type SparseMatrix } from "../../sparse/csr.js";
import { createVectors, setVector } from "../../sparse/int8-vectors.js";
import { ABSENT, PairTable } from "../../text/pair-table.js";
import type { Columns } from "./classes-and-groups.js";
import type { LinearPart } from "./linear-parts.js";

/** A labelled document's candidate classes, of which the first `rightCount` are its labels, and their logits so far. */
export interface Example {
  readonly classes: readonly number[];
  readonly rightCount: number;
  readonly offsets: readonly number[];
  readonly embedding: Float32Array;
}

/** The inverse L2 penalties of the sparse and the dense weights, and those of a group's as a share of a class's. */
export interface Costs {
  readonly sparseCost: number;
  readonly denseCost: number;
  readonly groupShare: number;
}

/** Where an example's weights are. */
interface Layout {
  /** Its classes and their groups, and for each class, the places of its own and its groups' among those. */
  readonly columns: readonly number[];
  readonly ofClasses: readonly (readonly number[])[];
  /** Column × the document's entries: an index into the sparse weights. */
  readonly places: Int32Array;
}

/** Steps under this are skipped, which is most of them. */
const MIN_STEP = 1e-4;

/** The weights of a linear model that starts at 0, kept only where an example's rows meet its candidates' columns. */
export class Residual {
  private readonly layouts: Layout[];
  private readonly placeOfCell = new PairTable();
  private readonly sparse: Float32Array;
  private readonly dense = new Map<number, Float32Array>();

  constructor(
    private readonly examples: readonly Example[],
    private readonly documents: SparseMatrix,
    private readonly columns: Columns,
    private readonly costs: Costs,
  ) {
    this.layouts = examples.map((example, at) => this.layOut(example, at));
    this.sparse = new Float32Array(this.placeOfCell.size);
  }

  /** What it adds to the logit of each of an example's classes. */
  logits(example: number): number[] {
    const { columns, ofClasses, places } = this.layouts[example];
    const { embedding } = this.examples[example];
    const values = this.valuesOf(example);
    const sums = columns.map((column, i) => {
      let sum = 0;
      for (let at = 0; at < values.length; at++)
        sum += values[at] * this.sparse[places[i * values.length + at]];
      const vector = this.dense.get(column);
      for (let d = 0; vector && d < vector.length; d++) sum += embedding[d] * vector[d];
      return sum;
    });
    return ofClasses.map((own) => own.reduce((sum, i) => sum + sums[i], 0));
  }

  /** Adds the example, times each class's step and the costs, to the weights of that class and of its groups. */
  update(example: number, steps: readonly number[]): void {
    const { columns, ofClasses, places } = this.layouts[example];
    const { embedding } = this.examples[example];
    const { sparseCost, denseCost, groupShare } = this.costs;
    const values = this.valuesOf(example);
    const sums = columns.map(() => 0);
    for (const [at, own] of ofClasses.entries())
      for (const i of own) sums[i] += steps[at] * (i === own[0] ? 1 : groupShare);
    for (const [i, step] of sums.entries()) {
      if (Math.abs(step) < MIN_STEP) continue;
      for (let at = 0; at < values.length; at++)
        this.sparse[places[i * values.length + at]] += sparseCost * step * values[at];
      if (denseCost === 0) continue;
      const vector = this.dense.get(columns[i]) ?? new Float32Array(embedding.length);
      for (let d = 0; d < vector.length; d++) vector[d] += denseCost * step * embedding[d];
      this.dense.set(columns[i], vector);
    }
  }

  finish(): LinearPart {
    return { rows: this.sparseRows(), vectors: this.dense.size > 0 ? this.classVectors() : undefined };
  }

  private layOut({ classes }: Example, document: number): Layout {
    const summed = classes.map((column) => (this.costs.groupShare > 0 ? this.withGroups(column) : [column]));
    const columns = [...new Set(summed.flat())];
    const { offsets, columns: allRows } = this.documents;
    const rows = allRows.subarray(offsets[document], offsets[document + 1]);
    const places = new Int32Array(columns.length * rows.length);
    for (let at = 0; at < places.length; at++) {
      const [row, column] = [rows[at % rows.length], columns[Math.floor(at / rows.length)]];
      places[at] = this.placeOfCell.get(row, column);
      if (places[at] !== ABSENT) continue;
      places[at] = this.placeOfCell.size;
      this.placeOfCell.set(row, column, places[at]);
    }
    return { columns, ofClasses: summed.map((own) => own.map((column) => columns.indexOf(column))), places };
  }

  private withGroups(column: number): number[] {
    return [...new Set([column, ...this.columns.groups.subarray(2 * column, 2 * column + 2)])];
  }

  private valuesOf(document: number): Float32Array {
    const { offsets, values } = this.documents;
    return values.subarray(offsets[document], offsets[document + 1]);
  }

  private sparseRows(): SparseMatrix {
    const cells = Array.from({ length: this.documents.columnCount }, (): number[] => []);
    this.placeOfCell.forEach((row, column, place) => {
      if (this.sparse[place] !== 0) cells[row].push(column, this.sparse[place]);
    });
    const builder = new MatrixBuilder();
    for (const own of cells) {
      for (let at = 0; at < own.length; at += 2) builder.add(own[at], own[at + 1]);
      builder.endRow();
    }
    return builder.finish(this.columns.count);
  }

  /** The engine has vectors for classes only, so each takes those of its groups. */
  private classVectors(): LinearPart["vectors"] {
    const dimensions = this.examples[0].embedding.length;
    const vectors = createVectors(this.columns.nodes.length, dimensions);
    for (const column of this.columns.nodes.keys()) {
      const sum = new Float32Array(dimensions);
      for (const summed of this.withGroups(column))
        for (const [d, value] of this.dense.get(summed)?.entries() ?? []) sum[d] += value;
      setVector(vectors, column, sum);
    }
    return vectors;
  }
}
