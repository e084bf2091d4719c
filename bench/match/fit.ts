// Refits the default term weight on a corpus's validation split, and shows what the threshold of blocking trades.
// That is a policy, so it has no best value. MODEL is built from the training split.
// Usage: npx tsx bench/match/fit.ts MODEL CORPUS_FOLDER

import { range } from "../../dist/arrays.js";
import { openModel } from "../../dist/index.js";
import { resolveMatchOptions } from "../../dist/match/match.js";
import { CLASS_THRESHOLDS } from "../../dist/screen/rules.js";
import { bestOf } from "../suggest/sweep.js";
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

const { review } = CLASS_THRESHOLDS;
const shares = [review, review / 4, review / 2, 2 * review, 4 * review].map((value) => {
  CLASS_THRESHOLDS.review = value;
  return { value, ...blocking(inventory) };
});
printTable(
  "The share for a review: ads that pass a block on their category, and ads lost to one on another",
  shares,
);
