import { centroidIndex } from "../../classify/linear/base-models/base-models.js";
import { nearestColumns } from "../../classify/linear/base-models/hard-negatives.js";
import { type Features, findFeatures, weighRows } from "../../classify/linear/features/features.js";
import { DEFAULT_FIELD_WEIGHTS } from "../../classify/linear/features/field-weights.js";
import { mixVectors } from "../../classify/linear/features/term-vectors.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { optionsOf } from "../../engine/choose.js";
import { Accumulator } from "../../sparse/accumulator.js";
import { rowCount, type SparseMatrix, transpose } from "../../sparse/csr.js";
import { addVector, dotVector, type Vectors } from "../../sparse/int8-vectors.js";
import { packTexts } from "../../text/text-batch.js";
import { documentVectors } from "../../text/tf-idf.js";

/** What the cosine of two texts' words counts for, and that of their word vectors. */
export interface Senses {
  readonly words: number;
  readonly meaning: number;
}

/** A category's own name says more than its ancestors' do. */
const FIELD_WEIGHTS = { ...DEFAULT_FIELD_WEIGHTS, title: 2.5, lead: 1.2 };

/** Measures how alike texts are to the names of a taxonomy's categories. */
export class Likeness {
  private readonly features: Features;
  private readonly names: SparseMatrix;
  private readonly nameVectors: Vectors;
  private readonly words: Accumulator;

  /** `others` are all the texts that will be measured. */
  constructor(
    names: readonly string[],
    others: readonly string[],
    private readonly context: TrainingContext,
  ) {
    this.features = findFeatures(packTexts([...others, ...names]), { ...context, associations: undefined });
    this.names = this.vectorize(names);
    this.nameVectors = mixVectors(this.names, this.features.rowVectors, this.features.dimensions);
    this.words = new Accumulator(this.names.columnCount);
  }

  vectorize(texts: readonly string[]): SparseMatrix {
    return documentVectors(weighRows(this.features, 1), packTexts(texts), FIELD_WEIGHTS);
  }

  /** Text × the `top` names that are most like it. */
  nearest(texts: SparseMatrix, top: number): SparseMatrix {
    const index = centroidIndex(transpose(this.names), this.nameVectors, this.features);
    const engine = optionsOf(this.context.engine);
    return nearestColumns({ engine, index, documents: texts, top, from: 0, to: rowCount(texts) });
  }

  /** A function that gives the likeness of one of the texts to each of some names. */
  measure(texts: SparseMatrix, senses: Senses): (text: number, names: readonly number[]) => number[] {
    const { features, words, nameVectors } = this;
    const { offsets, columns, values } = this.names;
    const vectors = mixVectors(texts, features.rowVectors, features.dimensions);
    const meaning = new Float32Array(features.dimensions);
    return (text, names) => {
      words.clear();
      words.addRow(texts, text, senses.words);
      addVector(meaning.fill(0), vectors, text, senses.meaning);
      return names.map((name) => {
        let sum = dotVector(meaning, nameVectors, name);
        for (let at = offsets[name]; at < offsets[name + 1]; at++)
          sum += values[at] * words.sums[columns[at]];
        return sum;
      });
    };
  }
}
