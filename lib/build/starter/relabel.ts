import { range } from "../../arrays.js";
import { nearestColumns } from "../../classify/linear/base-models/hard-negatives.js";
import {
  type Corpus,
  corpusSize,
  joinCorpora,
  labelMatrix,
  labelsOf,
  selectDocuments,
} from "../../classify/training/corpus.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { optionsOf } from "../../engine/choose.js";
import { cosineIndex } from "../../engine/cosine-index.js";
import { Lexicon } from "../../text/lexicon.js";
import { FIELD_SEPARATOR, packTexts, textAt } from "../../text/text-batch.js";
import { documentVectors, fitTfIdf } from "../../text/tf-idf.js";

/** A starter document this near to one of the user's, by tf-idf cosine, is about the same thing. */
const SAME_THING = 0.45;
/** One this near may be, so neither label is safe. */
const CLOSE = 0.27;
/** How many times a category's only document counts. With more of them, each counts less. */
const WEIGHT = 12;

/** The user's documents and the starter's as one corpus, in which the user's labels win. */
export function overrule(starter: Corpus, own: Corpus, context: TrainingContext): Corpus {
  return joinCorpora([deferring(starter, own, context), stressed(own)]);
}

/** The starter's documents, relabelled or left out where the nearest of the user's says otherwise. */
export function deferring(starter: Corpus, documents: Corpus, { analyzer, engine }: TrainingContext): Corpus {
  if (corpusSize(documents) === 0) return starter;
  // A phrase of two words is never very near a whole ad, but may be to its title.
  const own = joinCorpora([documents, titlesOf(documents)]);
  const { texts } = joinCorpora([starter, own]);
  const vocabulary = fitTfIdf(new Lexicon(analyzer).addTexts(texts), texts);
  const { offsets, columns, values } = nearestColumns({
    engine: optionsOf(engine),
    index: cosineIndex(documentVectors(vocabulary, own.texts)),
    documents: documentVectors(vocabulary, starter.texts),
    top: 1,
    from: 0,
    to: corpusSize(starter),
  });
  const verdicts = range(corpusSize(starter)).map((document) => {
    const given = labelsOf(starter.labels, document);
    const at = offsets[document];
    if (at === offsets[document + 1] || values[at] < CLOSE) return given;
    const wanted = labelsOf(own.labels, columns[at]);
    if (wanted.includes(given[0])) return given;
    return values[at] >= SAME_THING ? wanted : [];
  });
  const kept = range(verdicts.length).filter((document) => verdicts[document].length > 0);
  return selectDocuments({ ...starter, labels: labelMatrix(verdicts, starter.labels.columnCount) }, kept);
}

function titlesOf({ texts, labels }: Corpus): Corpus {
  const titles = range(texts.ends.length).map(
    (document) => textAt(texts, document).split(FIELD_SEPARATOR)[0],
  );
  return { texts: packTexts(titles), labels };
}

/** Repeats each document, whole and by its parts, so that ads which share only a part follow it too. */
export function stressed({ texts, labels }: Corpus): Corpus {
  const counts = new Uint32Array(labels.columnCount);
  for (const node of labels.columns) counts[node]++;
  const copies = range(texts.ends.length).flatMap((document) => {
    const nodes = labelsOf(labels, document);
    const count = Math.ceil(WEIGHT / Math.sqrt(counts[nodes[0]]));
    const forms = formsOf(textAt(texts, document));
    return range(count).map((copy) => ({ text: forms[copy % forms.length], nodes }));
  });
  return {
    texts: packTexts(copies.map(({ text }) => text)),
    labels: labelMatrix(
      copies.map(({ nodes }) => nodes),
      labels.columnCount,
    ),
  };
}

function formsOf(text: string): string[] {
  const [title, description] = text.split(FIELD_SEPARATOR);
  return title && description ? [text, text, title, description] : [text];
}
