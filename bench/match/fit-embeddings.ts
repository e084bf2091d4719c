// Refits the constants of matching by embeddings, one at a time, against the mean precision at 5 on validation data.
// Usage: npx tsx bench/match/fit-embeddings.ts MODEL DATA [MODEL DATA]…
//
// DATA is a corpus's folder, or one labelled TSV file.

import { basename } from "node:path";
import { range, sumOf } from "../../dist/arrays.js";
import { sweepConstant } from "../suggest/sweep.js";
import { printTable } from "../support/table.js";
import { pagesAndAds } from "./measures.js";

const args = process.argv.slice(2);
const sets = range(args.length / 2).map((i) => {
  const [modelPath, data] = args.slice(2 * i);
  return { modelPath, name: `${basename(modelPath)}, ${basename(data)}`, ...pagesAndAds(data, "validation") };
});

for (const constant of ["EMBEDDING_WEIGHT", "UNRELATED_COSINE", "RERANKED_ADS"]) {
  const sweeps: { value: number; result: number }[][] = [];
  for (const { modelPath, ads, precision } of sets) {
    sweeps.push(
      await sweepConstant(modelPath, ["match/matcher.js", constant], async (model) =>
        precision(await model.indexAds(ads), () => ({})),
      ),
    );
  }
  printTable(
    `${constant}, its current value first`,
    sweeps[0].map(({ value }, point) => ({
      value,
      ...Object.fromEntries(sets.map(({ name }, set) => [name, sweeps[set][point].result])),
      mean: sumOf(sweeps, (sweep) => sweep[point].result) / sets.length,
    })),
  );
}
