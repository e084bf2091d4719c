// How many of the first sense's top ten go with the keyword in documents that the model has not seen.
// Usage: npx tsx bench/suggest/cooccurrence.ts MODEL HELD_OUT.tsv…

import { openModel } from "../../dist/index.js";
import { WEIGHTINGS } from "../../dist/suggest/suggestion.js";
import { printTable } from "../support/table.js";
import { cooccurrenceIn } from "./held-out.js";

const [modelPath, ...files] = process.argv.slice(2);
const model = openModel(modelPath);
const { keywordCount, measure } = await cooccurrenceIn(files, 20);
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
printTable(
  `${keywordCount} keywords`,
  WEIGHTINGS.map((weighting) => {
    const { precision, severalWords, withKeyword } = measure(model, weighting);
    return {
      weighting,
      "go with the keyword": percent(precision),
      "several words": percent(severalWords),
      "hold the keyword": percent(withKeyword),
    };
  }),
);
