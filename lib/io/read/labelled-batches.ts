import { listOf } from "../../arrays.js";
import { invalid } from "../../check-options.js";
import { type Ad, packTexts } from "../../text/text-batch.js";
import { isSource, type Source, sourceName } from "../bytes/source.js";
import { textOfAd } from "./ad-objects.js";
import { splitKnownLabels } from "./ads/label-lists.js";
import { type DocumentBatch, type DocumentOptions, readDocuments } from "./documents.js";

export interface LabelledDocument extends Ad {
  /** A path joined by ` > `, or an id of the taxonomy; or several. */
  readonly category: string | readonly string[];
  /** What `screen` should find in it. Leave it out if that is unknown, and give an empty list for none. */
  readonly flags?: string | readonly string[];
}

/** A file, or a list of files and of documents. */
export type Documents = Source | readonly (Source | LabelledDocument)[];

export interface LabelledBatch extends Omit<DocumentBatch, "lines"> {
  /** Where a document came from, for messages. */
  readonly placeOf: (document: number) => string;
}

/** The documents of the files, then those given as objects. With `isCategory`, a cell may list several labels. */
export async function* labelledBatches(
  documents: Documents | undefined,
  options: DocumentOptions,
  isCategory?: (label: string) => boolean,
): AsyncGenerator<LabelledBatch> {
  const items = listOf<Source | LabelledDocument>(documents);
  for (const source of items.filter(isSource)) {
    for await (const { texts, labels, flags, lines } of readDocuments(source, options)) {
      const split = isCategory ? labels.map((own) => splitKnownLabels(own, isCategory)) : labels;
      yield {
        texts,
        labels: split,
        flags,
        placeOf: (document) => `${sourceName(source)}, line ${lines[document]}`,
      };
    }
  }
  const given = items.filter((item): item is LabelledDocument => !isSource(item));
  if (given.length > 0) {
    yield {
      placeOf: (document) => `document ${document + 1}`,
      texts: packTexts(given.map(textOfAd)),
      labels: given.map(labelsGiven),
      flags: given.map(({ flags }) => flags?.toString()),
    };
  }
}

function labelsGiven({ category }: LabelledDocument): string[] {
  const labels = listOf(category);
  if (labels.length > 0 && labels.every((label) => typeof label === "string"))
    return labels.map((label) => label.trim());
  throw invalid("a document's category", "a string or a list of strings", category);
}
