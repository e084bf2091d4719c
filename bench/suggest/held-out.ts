import { appendTo } from "../../dist/arrays.js";
import type { Model, Weighting } from "../../dist/index.js";
import { readDocuments } from "../../dist/io/read/documents.js";
import { ANALYZERS } from "../../dist/text/analyzer.js";
import { textAt } from "../../dist/text/text-batch.js";

const MIN_LIFT = 5;
const TOP = 10;
const { words: wordsOf } = ANALYZERS.plain;

/**
 * Judges suggestions by co-occurrence in documents that the model has not seen. The keywords are the words of at
 * least `minDocuments` of them, half or more in one category. A suggestion goes with its keyword if its other
 * words have a lift of 5 in the keyword's documents.
 */
export async function cooccurrenceIn(files: readonly string[], minDocuments: number) {
  const categories: string[] = [];
  const documentsOf = new Map<string, Set<number>>();
  for (const file of files) {
    for await (const { texts, labels } of readDocuments(file, {})) {
      labels.forEach(([category], row) => {
        for (const word of wordsOf(textAt(texts, row)))
          documentsOf.set(word, (documentsOf.get(word) ?? new Set<number>()).add(categories.length));
        categories.push(category);
      });
    }
  }
  const keywords = [...documentsOf].filter(([, documents]) => {
    const byCategory = new Map<string, number[]>();
    for (const document of documents) appendTo(byCategory, categories[document], document);
    return (
      documents.size >= minDocuments &&
      [...byCategory.values()].some((own) => 2 * own.length >= documents.size)
    );
  });

  function goesWith(keyword: string, documents: ReadonlySet<number>, words: readonly string[]): boolean {
    const [first, ...rest] = words.filter((word) => word !== keyword).map((word) => documentsOf.get(word));
    const holders = [...(first ?? [])].filter((document) => rest.every((others) => others?.has(document)));
    const together = holders.filter((document) => documents.has(document)).length;
    return together > 0 && together / documents.size >= (MIN_LIFT * holders.length) / categories.length;
  }

  /** Shares of the first sense's top ten. */
  function measure(model: Model, weighting: Weighting = "auto") {
    const all = keywords.flatMap(([keyword, documents]) => {
      const [sense] = model.suggest(keyword, { weighting, top: TOP }).senses;
      return (sense?.keywords ?? []).map(({ text }) => ({ keyword, documents, words: wordsOf(text) }));
    });
    return {
      precision:
        all.filter((it) => goesWith(it.keyword, it.documents, it.words)).length / (TOP * keywords.length),
      severalWords: all.filter(({ words }) => words.length > 1).length / all.length,
      withKeyword: all.filter(({ keyword, words }) => words.includes(keyword)).length / all.length,
    };
  }
  return { keywordCount: keywords.length, measure };
}
