// Refits the default term weight on a corpus's validation split, and shows what the thresholds of blocking trade.
// Those are a policy, so they have no best value. MODEL is built from the training split.
// Usage: npx tsx bench/match/fit.ts MODEL CORPUS_FOLDER

import { range } from "../../dist/arrays.js";
import { openModel } from "../../dist/index.js";
import { resolveMatchOptions } from "../../dist/match/match.js";
import { bestOf, sweepConstant } from "../suggest/sweep.js";
import { printTable } from "../support/table.js";
import { pagesAndAds } from "./measures.js";

const [modelPath, corpus] = process.argv.slice(2);
const { ads, precision, blocking } = pagesAndAds(corpus, "validation");
const inventory = await openModel(modelPath).indexAds(ads);

const weights = [resolveMatchOptions({}).termWeight, ...range(11).map((tenths) => tenths / 10)];
const points = weights.map((value) => ({
  value,
  result: precision(inventory, () => ({ termWeight: value })),
}));
printTable("Against precision at 5", [bestOf("termWeight", points)]);

for (const name of ["MAX_BLOCKED_PROBABILITY", "MIN_CONFIDENCE"]) {
  const swept = await sweepConstant(modelPath, ["match/matcher.js", name], async (model) =>
    blocking(await model.indexAds(ads)),
  );
  printTable(
    `${name}, its current value first: ads that pass a block on their category, and ads lost to one on another`,
    swept.map(({ value, result }) => ({ value, ...result })),
  );
}
