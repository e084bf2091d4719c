// The time of one suggestion from an open model, beside that of classifying 100 ads.
// Usage: npx tsx bench/suggest/speed.ts MODEL ADS.tsv

import { openModel } from "../../dist/index.js";
import { readAds } from "../../dist/io/read/ads.js";
import { WEIGHTINGS } from "../../dist/suggest/suggestion.js";
import { FIELD_SEPARATOR, textAt } from "../../dist/text/text-batch.js";
import { printTable, type Row } from "../support/table.js";

const ROUNDS = 5;
const MAX_KEYWORDS = 2000;

const [modelPath, file] = process.argv.slice(2);
const ads: { title: string; description?: string }[] = [];
for await (const { texts } of readAds(file)) {
  for (let row = 0; row < texts.ends.length; row++) {
    const [title, description] = textAt(texts, row).split(FIELD_SEPARATOR);
    ads.push({ title, description });
  }
}
// The longest word of each ad, so that keywords come as often as they do in text.
const step = Math.ceil(ads.length / MAX_KEYWORDS);
const keywords = ads
  .filter((_, row) => row % step === 0)
  .map(({ title, description }) => `${title} ${description ?? ""}`.match(/\p{L}+/gu) ?? [""])
  .map((words) => words.reduce((longest, word) => (word.length > longest.length ? word : longest)));
const hundreds = Array.from({ length: Math.floor(ads.length / 100) }, (_, i) =>
  ads.slice(100 * i, 100 * i + 100),
);

/** Microseconds for each item, at its best in several rounds. */
function time<T>(task: string, items: readonly T[], work: (item: T) => unknown): Row {
  const times = items.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < ROUNDS; round++) {
    items.forEach((item, i) => {
      const start = performance.now();
      work(item);
      times[i] = Math.min(times[i], 1000 * (performance.now() - start));
    });
  }
  times.sort((left, right) => left - right);
  const at = (share: number): number => Math.round(times[Math.floor(share * times.length)]);
  const mean = Math.round(times.reduce((sum, one) => sum + one) / times.length);
  return { task, "mean µs": mean, median: at(0.5), "95th percentile": at(0.95) };
}

const model = openModel(modelPath);
printTable("Suggesting, in µs", [
  time("classify 100 ads", hundreds, (batch) => model.classifyBatch(batch)),
  ...WEIGHTINGS.map((weighting) =>
    time(`suggest, ${weighting}`, keywords, (keyword) => model.suggest(keyword, { weighting })),
  ),
]);
