// The time of one match as the inventory grows, and what the shortlist loses against scoring every ad.
// Each ad is half of one training document and half of another from its category.
// Usage: npx tsx bench/match/scale.ts MODEL CORPUS_FOLDER

import { appendTo, sumOf } from "../../dist/arrays.js";
import { type MatchOptions, type MatchResult, openModel } from "../../dist/index.js";
import { Random } from "../../dist/random.js";
import { processorTime } from "../support/clock.js";
import { type Document, readSplit } from "../support/corpus.js";
import { printTable } from "../support/table.js";

const [modelPath, corpus] = process.argv.slice(2);
const model = openModel(modelPath);
const documents = readSplit(corpus, "train");
const pages = readSplit(corpus, "test").filter((_, i) => i % 3 === 0);
const checked = pages.filter((_, i) => i % 40 === 0);

// The predicted category, as the corpus's need not be the model's.
const blocks = new Map(
  pages.map((page) => [
    page,
    model
      .classify(page)
      .categories.slice(0, 1)
      .map(({ id }) => id),
  ]),
);

function bytesOf(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  return value instanceof Object ? sumOf(Object.values(value), bytesOf) : 0;
}

function* inventedAds(count: number): Generator<string> {
  const random = new Random(1);
  const byCategory = new Map<string, string[][]>();
  for (const { category, description } of documents) appendTo(byCategory, category, description.split(" "));
  for (let ad = 0; ad < count; ad++) {
    const own = byCategory.get(documents[random.below(documents.length)].category) ?? [];
    const [first, second] = [own[random.below(own.length)], own[random.below(own.length)]];
    yield [...first.slice(0, first.length >> 1), ...second.slice(second.length >> 1)].join(" ");
  }
}

const totalScore = (results: MatchResult[]): number =>
  results.flatMap(({ matches }) => matches).reduce((sum, { score }) => sum + score, 0);

const rows = [];
for (const size of [1000, 100_000, 1_000_000]) {
  const ads = [...inventedAds(size)];
  const start = processorTime();
  const inventory = await model.indexAds(ads.splice(0));
  const indexing = processorTime() - start;
  /** Microseconds a page, in the best of three rounds. */
  const time = (options: (page: Document) => MatchOptions): number => {
    const rounds = [0, 1, 2].map(() => {
      const from = processorTime();
      for (const page of pages) inventory.match(page, options(page));
      return (1e6 * (processorTime() - from)) / pages.length;
    });
    return Math.min(...rounds);
  };
  const quick = totalScore(checked.map((page) => inventory.match(page)));
  const exact = totalScore(checked.map((page) => inventory.match(page, { exact: true })));
  rows.push({
    ads: size,
    "indexing, s": indexing,
    "index, MB": bytesOf(inventory.share()) / 1e6,
    "µs a page": time(() => ({})),
    "with its category blocked": time((page) => ({ block: blocks.get(page) })),
    "score against exact": quick / exact,
  });
}
printTable("Matching, as the inventory grows", rows);
