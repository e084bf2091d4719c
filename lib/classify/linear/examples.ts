import { range } from "../../arrays.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import { concatTexts, joinFields, packTexts, type TextBatch } from "../../text/text-batch.js";
import { type Corpus, corpusSize, labelMatrix, labelsOf } from "../training/corpus.js";
import type { TrainingContext } from "../training/trainer.js";
import { type Columns, chooseColumns } from "./classes-and-groups.js";
import { type Features, fitFeatures } from "./features/features.js";

/**
 * A training set with its columns and features, which all presets share. Its texts are the documents and then each
 * class's name, and its labels are classes, not nodes.
 */
export interface Examples extends Corpus {
  readonly columns: Columns;
  readonly features: Features;
}

export function prepareExamples(
  corpus: Corpus,
  context: TrainingContext,
  featuresOf = (texts: TextBatch): Features => fitFeatures(texts, context),
): Examples {
  context.onProgress("finding features");
  const columns = chooseColumns(context.taxonomy, corpus.labels);
  const labelled = labelExamples(corpus, columns, context.taxonomy);
  return { ...labelled, columns, features: featuresOf(labelled.texts) };
}

/** The documents and the classes' names, labelled by class. A label that is not a class is dropped. */
export function labelExamples(corpus: Corpus, { nodes, columnOfNode }: Columns, taxonomy: Taxonomy): Corpus {
  const labelled = new Set(corpus.labels.columns);
  // A class with no documents has only its name to go by, so it gets its ancestors' names too.
  const names = Array.from(nodes, (node) =>
    labelled.has(node) ? taxonomy.name(node) : pathText(taxonomy.category(node).path),
  );
  function* classes(): Generator<number[]> {
    for (let document = 0; document < corpusSize(corpus); document++)
      yield labelsOf(corpus.labels, document)
        .map((node) => columnOfNode[node])
        .filter((column) => column >= 0);
    for (const column of range(nodes.length)) yield [column];
  }
  return {
    texts: concatTexts([corpus.texts, packTexts(names)]),
    labels: labelMatrix(classes(), nodes.length),
  };
}

/** The nodes' paths, as ads. */
export function namesOf(taxonomy: Taxonomy, nodes: readonly number[]): TextBatch {
  return packTexts(nodes.map((node) => pathText(taxonomy.category(node).path)));
}

/** A path as an ad: its last name is the title, and the others are the description. */
function pathText(path: readonly string[]): string {
  const [title, ...ancestors] = path.toReversed();
  return joinFields({ title, description: ancestors.join(", ") });
}
