// Refits the constants of the `auto` weighting one at a time, and prints each one's value beside the best.
// Usage: npx tsx bench/suggest/fit.ts MODEL CORPUS_FOLDER [GRADED_SHEET.csv]
//
// MODEL is built from the corpus's training split. With a sheet from `adtopic pool`, the measures are those of
// `eval-suggest`: F1 for the ranker, and minus the redundant and missing senses for the clustering. Without one,
// the measure is co-occurrence in the validation split, which favours common single words.

import { join } from "node:path";
import type { Model } from "../../dist/index.js";
import { printTable } from "../support/table.js";
import { cooccurrenceIn } from "./held-out.js";
import { bestOf, sweepConstant } from "./sweep.js";

const RANKER = "suggest/lift-ranker.js";
const SENSES = "suggest/senses.js";
const CONSTANTS = [
  [RANKER, "PRIOR_DOCUMENTS"],
  [RANKER, "MIN_PRIOR_SHARE"],
  [RANKER, "STANDARD_ERRORS", 0.99],
  [RANKER, "HALF_LIFT"],
  [RANKER, "KEYWORD_PSEUDOCOUNT"],
  [RANKER, "KEYWORD_BOOST"],
  [RANKER, "MIN_GENERIC_FACTOR"],
  [RANKER, "MIN_SUBSUMED_SHARE", 1],
  [SENSES, "MIN_SIMILARITY"],
  [SENSES, "TREE_WEIGHT"],
  [SENSES, "SHRINKAGE"],
  [SENSES, "MIN_WEIGHT"],
  [SENSES, "MIN_SHARE"],
  [SENSES, "MIN_SHARE_IF_PROMINENT"],
] as const;

const [modelPath, corpus, sheet] = process.argv.slice(2);
const heldOut = await cooccurrenceIn([join(corpus, "validation.tsv")], 8);

async function measure(model: Model, file: string): Promise<number> {
  if (!sheet) return heldOut.measure(model).precision;
  // The first row of each table is that of `auto`.
  const { suggestions, senses } = await model.evaluateSuggestions(sheet);
  return file === RANKER ? suggestions[0].f1 : -(senses[0].redundant + senses[0].missing);
}

const rows = [];
for (const constant of CONSTANTS) {
  const [file, name] = constant;
  // Co-occurrence looks at the first sense alone, so it says nothing of which others are kept.
  if (!sheet && file === SENSES && /^MIN_(?:WEIGHT|SHARE)/.test(name)) continue;
  rows.push(bestOf(name, await sweepConstant(modelPath, constant, (model) => measure(model, file))));
}
printTable(sheet ? `Against ${sheet}` : `Against co-occurrence, for ${heldOut.keywordCount} keywords`, rows);
