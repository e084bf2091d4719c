// How many of the first sense's top ten go with the keyword in documents that the model has not seen.
// Usage: npx tsx bench/suggest/cooccurrence.ts MODEL HELD_OUT.tsv…

import { openModel } from "../../dist/index.js";
import { readDocuments } from "../../dist/io/read/documents.js";
import { WEIGHTINGS } from "../../dist/suggest/suggestion.js";
import { ANALYZERS } from "../../dist/text/analyzer.js";
import { textAt } from "../../dist/text/text-batch.js";
import { printTable } from "../support/table.js";

const MIN_DOCUMENTS = 20;
const MIN_LIFT = 5;
const TOP = 10;

const [modelPath, ...files] = process.argv.slice(2);
const { words: wordsOf } = ANALYZERS.plain;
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

function isTopical(documents: ReadonlySet<number>): boolean {
  const counts = new Map<string, number>();
  for (const document of documents)
    counts.set(categories[document], (counts.get(categories[document]) ?? 0) + 1);
  return documents.size >= MIN_DOCUMENTS && 2 * Math.max(...counts.values()) >= documents.size;
}

function goesWith(keyword: string, documents: ReadonlySet<number>, suggestion: string): boolean {
  const [first, ...rest] = wordsOf(suggestion)
    .filter((word) => word !== keyword)
    .map((word) => documentsOf.get(word));
  const holders = [...(first ?? [])].filter((document) => rest.every((others) => others?.has(document)));
  const together = holders.filter((document) => documents.has(document)).length;
  return together > 0 && together / documents.size >= (MIN_LIFT * holders.length) / categories.length;
}

const model = openModel(modelPath);
const keywords = [...documentsOf].filter(([, documents]) => isTopical(documents));
const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(1)}%`;
printTable(
  `${keywords.length} keywords`,
  WEIGHTINGS.map((weighting) => {
    const suggestions = keywords.flatMap(([keyword, documents]) =>
      (model.suggest(keyword, { weighting, top: TOP }).senses[0]?.keywords ?? []).map(({ text }) => ({
        isHit: goesWith(keyword, documents, text),
        isPhrase: wordsOf(text).length > 1,
        hasKeyword: wordsOf(text).includes(keyword),
      })),
    );
    const count = (trait: keyof (typeof suggestions)[number]): number =>
      suggestions.filter((one) => one[trait]).length;
    return {
      weighting,
      "go with the keyword": percent(count("isHit"), TOP * keywords.length),
      "several words": percent(count("isPhrase"), suggestions.length),
      "hold the keyword": percent(count("hasKeyword"), suggestions.length),
    };
  }),
);
