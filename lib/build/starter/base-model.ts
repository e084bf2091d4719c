import type { Calibration } from "../../classify/decoder.js";
import type { Columns } from "../../classify/linear/classes-and-groups.js";
import type { CorrectionSettings } from "../../classify/linear/corrections.js";
import type { Features } from "../../classify/linear/features/features.js";
import type { Pruning } from "../../classify/linear/linear-parts.js";
import type { UnpackedModel } from "../../classify/linear/merge-base-models.js";
import type { SearchLimits } from "../../classify/linear/scorer.js";
import type { ProductFilter } from "../../classify/product-filter.js";
import type { SparseMatrix } from "../../sparse/csr.js";
import type { FieldWeights } from "../../text/vectorizer.js";
import type { Vocabulary } from "../../text/vocabulary.js";

/** A model that the starter corpus and a taxonomy make, before any of the user's labels correct it. */
export interface BaseModel {
  readonly features: Features;
  readonly columns: Columns;
  readonly fieldWeights: FieldWeights;
  readonly calibration: Calibration;
  readonly searchLimits: SearchLimits;
  readonly corrections: CorrectionSettings;
  readonly productFilter?: ProductFilter;
  /** These two read the fitted constants anew on each call, so that a refit can try others. */
  vocabulary(): Vocabulary;
  /** `only` is as in `sumOfParts`. */
  merge(vocabulary: Vocabulary, only?: SparseMatrix): Promise<UnpackedModel>;
}

/** A row keeps this many weights of classes and of groups, of those that reach `minWeight` logits. */
const PRUNING = { classes: 48, groups: 24, minWeight: 0.3 };

/** Magnitude pruning. A light row is a small part of most queries, so its weights must be larger to be kept. */
export function pruneByMagnitude({ weights }: Vocabulary, { nodes }: Columns): Pruning {
  return (builder, sum, row) => {
    const min = PRUNING.minWeight / Math.min(1, Math.sqrt(weights[row]));
    sum.addLargest(builder, PRUNING.classes, min, 0, nodes.length);
    sum.addLargest(builder, PRUNING.groups, min, nodes.length);
  };
}
