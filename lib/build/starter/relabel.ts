import { range } from "../../arrays.js";
import {
  type Corpus,
  corpusOf,
  corpusSize,
  joinCorpora,
  labelMatrix,
  labelsOf,
  selectDocuments,
} from "../../classify/training/corpus.js";
import { nearestColumns } from "../../classify/training/nearest-columns.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { optionsOf } from "../../engine/choose.js";
import { cosineIndex } from "../../engine/cosine-index.js";
import { Lexicon } from "../../text/lexicon.js";
import { FIELD_SEPARATOR, packTexts, textAt } from "../../text/text-batch.js";
import { documentVectors, fitTfIdf } from "../../text/tf-idf.js";

/** Refitted by bench/fit/relabelling.ts. */
export const RELABELLING = {
  /** A starter document with this tf-idf cosine to one of the user's takes its label. */
  relabelCosine: 0.45,
  /** From this cosine up to `relabelCosine`, it is dropped if the labels differ. */
  dropCosine: 0.27,
  /** Each of a category's n documents is repeated ⌈copies / √n⌉ times. */
  copies: 12,
};

/** The starter's documents and the user's as one corpus, in which the user's labels win. */
export function mergeCorpora(starter: Corpus, own: Corpus, context: TrainingContext): Corpus {
  return joinCorpora([relabel(starter, own, context), oversample(own)]);
}

/** 1-nearest-neighbour editing: relabels or drops each starter document that the user's nearest one contradicts. */
export function relabel(starter: Corpus, documents: Corpus, { analyzer, engine }: TrainingContext): Corpus {
  if (corpusSize(documents) === 0) return starter;
  // Titles are indexed on their own too, as a short starter phrase has a low cosine with any whole ad.
  const titles = range(corpusSize(documents)).map(
    (at) => textAt(documents.texts, at).split(FIELD_SEPARATOR)[0],
  );
  const own = joinCorpora([documents, { ...documents, texts: packTexts(titles) }]);
  const { texts } = joinCorpora([starter, own]);
  const vocabulary = fitTfIdf(new Lexicon(analyzer).addTexts(texts), texts);
  const { offsets, columns, values } = nearestColumns({
    engine: optionsOf(engine),
    index: cosineIndex(documentVectors(vocabulary, own.texts)),
    documents: documentVectors(vocabulary, starter.texts),
    top: 1,
  });
  const edited = range(corpusSize(starter)).map((document) => {
    const given = labelsOf(starter.labels, document);
    const at = offsets[document];
    if (at === offsets[document + 1] || values[at] < RELABELLING.dropCosine) return given;
    const nearest = labelsOf(own.labels, columns[at]);
    if (nearest.includes(given[0])) return given;
    return values[at] >= RELABELLING.relabelCosine ? nearest : [];
  });
  const kept = range(edited.length).filter((document) => edited[document].length > 0);
  return selectDocuments({ ...starter, labels: labelMatrix(edited, starter.labels.columnCount) }, kept);
}

/** Repeats each document, less often in a larger category. Copies cycle: whole, whole, title, description. */
export function oversample({ texts, labels }: Corpus): Corpus {
  const counts = new Uint32Array(labels.columnCount);
  for (const node of labels.columns) counts[node]++;
  const copies = range(texts.ends.length).flatMap((document) => {
    const nodes = labelsOf(labels, document);
    const count = Math.ceil(RELABELLING.copies / Math.sqrt(counts[nodes[0]]));
    const forms = formsOf(textAt(texts, document));
    return range(count).map((copy) => [forms[copy % forms.length], nodes] as const);
  });
  return corpusOf(copies, labels.columnCount);
}

function formsOf(text: string): string[] {
  const [title, description] = text.split(FIELD_SEPARATOR);
  return title && description ? [text, text, title, description] : [text];
}
