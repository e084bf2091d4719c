import type { ClassifierData } from "../classify/method.js";
import { METHODS } from "../classify/methods.js";
import { AdtopicError } from "../errors.js";
import { checkMatrix, checkNumbers, checkTaxonomy, checkVocabulary, expect } from "../storage/checks.js";
import { damaged } from "../storage/container.js";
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
}

/** Everything in a model file. */
export interface ModelContents {
  readonly provenance: Provenance;
  readonly taxonomy: TaxonomyData;
  readonly classifier: ClassifierData;
  readonly concepts: Concepts;
}

export function checkContents(decoded: unknown): ModelContents {
  const contents = decoded as ModelContents;
  try {
    checkNumbers([contents.provenance.documents], "its description");
    checkTaxonomy(contents.taxonomy);
    checkClassifier(contents.classifier, contents.taxonomy.parents.length);
    checkConcepts(contents.concepts, contents.taxonomy.parents.length);
    return contents;
  } catch (error) {
    // A part that is missing altogether fails as a TypeError.
    throw error instanceof AdtopicError ? error : damaged("a part is missing");
  }
}

function checkClassifier(classifier: ClassifierData, nodeCount: number): void {
  const { method, vocabulary, associations, emphasis, expansion, calibration } = classifier;
  checkVocabulary(vocabulary);
  const terms = termCount(vocabulary);
  if (associations !== undefined) checkMatrix(associations, terms, terms, "the associations");
  const { title, titleEnd, lead, url, repeat } = emphasis;
  const { sharpness, threshold, confidence } = calibration;
  checkNumbers([title, titleEnd, lead, url, repeat, sharpness, threshold, ...confidence], "the settings");
  checkNumbers([expansion.alpha, expansion.minWeight, expansion.topN], "the settings");
  expect(
    Object.hasOwn(METHODS, method) &&
      confidence.length === 3 &&
      Number.isInteger(expansion.topN) &&
      expansion.topN > 0,
    "the settings",
  );
  expect(method === "auto" || vocabulary.weights.length === terms, "the vocabulary");
  METHODS[method].check(classifier, nodeCount);
}
