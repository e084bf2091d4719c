import { checkFlags } from "../classify/flags/flags.js";
import type { ClassifierData } from "../classify/method.js";
import { METHODS } from "../classify/methods.js";
import type { SecondOpinion } from "../classify/second-opinion/second-opinion.js";
import { checkMatrix, checkTaxonomy, checkVocabulary, expect } from "../storage/checks.js";
import { type Concepts, checkConcepts } from "../suggest/concepts.js";
import type { TaxonomyData } from "../taxonomy/taxonomy.js";
import { termCount } from "../text/vocabulary.js";

/** What a model was built from, and how well it did. */
export interface Provenance {
  readonly documents: number;
  /** Absent without a query log. */
  readonly queries?: { readonly count: number; readonly minF: number; readonly minCo: number };
  /** Absent if no documents could be held out. */
  readonly heldOut?: { readonly documents: number; readonly hF: number; readonly hFWithoutExpansion: number };
  /** hF with the second opinion and without, where that was tuned on held-out documents. */
  readonly secondOpinionHeldOut?: {
    readonly documents: number;
    readonly hF: number;
    readonly fastHF: number;
  };
}

/** Everything in a model file. */
export interface ModelContents {
  readonly provenance: Provenance;
  readonly taxonomy: TaxonomyData;
  readonly classifier: ClassifierData;
  /** Only after a thorough build. */
  readonly secondOpinion?: SecondOpinion;
  readonly concepts: Concepts;
}

/** Throws `MODEL_DAMAGED` unless the parts fit each other. The schema has checked their types. */
export function checkContents({ taxonomy, classifier, secondOpinion, concepts }: ModelContents): void {
  const { method, vocabulary, associations, expansion, calibration } = classifier;
  const nodeCount = taxonomy.parents.length;
  const terms = termCount(vocabulary);
  checkTaxonomy(taxonomy);
  checkVocabulary(vocabulary);
  if (associations) checkMatrix(associations, terms, terms, "the associations");
  expect(calibration.confidence.length === 3 && expansion.topN > 0, "the settings");
  METHODS[method].check(classifier, nodeCount);
  if (classifier.flags) checkFlags(classifier.flags, terms, nodeCount);
  checkConcepts(concepts, nodeCount);
  if (!secondOpinion) return;
  const { head, confidence, encoder } = secondOpinion;
  const isWhole = head.scales.length === nodeCount && head.cells.length % nodeCount === 0;
  // The revision becomes part of a path and of a URL.
  const isRevision = /^\w+$/.test(encoder.revision ?? "none");
  expect(isWhole && confidence.length === 3 && encoder.maxTokens > 2 && isRevision, "the second opinion");
}
