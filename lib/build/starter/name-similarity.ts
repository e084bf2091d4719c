import { centroidIndex } from "../../classify/linear/base-models/hard-negatives.js";
import { meanEmbeddings } from "../../classify/linear/features/embeddings.js";
import { type Features, fitFeatures, idfWeighted } from "../../classify/linear/features/features.js";
import { DEFAULT_FIELD_WEIGHTS } from "../../classify/linear/features/field-weights.js";
import { nearestColumns } from "../../classify/training/nearest-columns.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { optionsOf } from "../../engine/choose.js";
import { Accumulator } from "../../sparse/accumulator.js";
import { type SparseMatrix, transpose } from "../../sparse/csr.js";
import { addVector, dotVector, type Vectors } from "../../sparse/int8-vectors.js";
import { packTexts } from "../../text/text-batch.js";
import { documentVectors } from "../../text/tf-idf.js";

/** Two texts' cosines: of their tf-idf vectors, and of their embeddings. */
export interface Cosines {
  readonly tfIdf: number;
  readonly embedding: number;
}

/** A category's name is the title, and its ancestors' names the description. Refitted by bench/fit/pseudo-labels.ts. */
export const NAME_FIELD_WEIGHTS = { ...DEFAULT_FIELD_WEIGHTS, title: 2.5, lead: 1.2 };

/** The similarity of texts to the names of a taxonomy's categories. */
export class NameSimilarity {
  private readonly features: Features;
  private readonly names: SparseMatrix;
  private readonly nameVectors: Vectors;
  private readonly terms: Accumulator;

  /** `others` are all the texts that will be compared, which the vocabulary must cover. */
  constructor(
    names: readonly string[],
    others: readonly string[],
    private readonly context: TrainingContext,
  ) {
    this.features = fitFeatures(packTexts([...others, ...names]), { ...context, associations: undefined });
    this.names = this.vectorize(names);
    this.nameVectors = meanEmbeddings(this.names, this.features.rowVectors, this.features.dimensions);
    this.terms = new Accumulator(this.names.columnCount);
  }

  vectorize(texts: readonly string[]): SparseMatrix {
    return documentVectors(idfWeighted(this.features, 1), packTexts(texts), NAME_FIELD_WEIGHTS);
  }

  /** Text × the `top` names nearest to it. */
  nearest(texts: SparseMatrix, top: number): SparseMatrix {
    const index = centroidIndex(transpose(this.names), this.nameVectors, this.features);
    const engine = optionsOf(this.context.engine);
    return nearestColumns({ engine, index, documents: texts, top });
  }

  /** A function that gives the cosines of one of the texts with each of some names. */
  cosines(texts: SparseMatrix): (text: number, names: readonly number[]) => Cosines[] {
    const { features, terms, nameVectors } = this;
    const { offsets, columns, values } = this.names;
    const vectors = meanEmbeddings(texts, features.rowVectors, features.dimensions);
    const embedding = new Float32Array(features.dimensions);
    return (text, names) => {
      terms.clear();
      terms.addRow(texts, text, 1);
      addVector(embedding.fill(0), vectors, text, 1);
      return names.map((name) => {
        let tfIdf = 0;
        for (let at = offsets[name]; at < offsets[name + 1]; at++)
          tfIdf += values[at] * terms.sums[columns[at]];
        return { tfIdf, embedding: dotVector(embedding, nameVectors, name) };
      });
    };
  }
}
