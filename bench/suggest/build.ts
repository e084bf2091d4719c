// The time, memory and file size that the concepts of a corpus cost.
// Usage: npx tsx bench/suggest/build.ts DOCS.tsv

import { conceptInputs } from "../../dist/build/concept-inputs.js";
import { loadCorpus } from "../../dist/build/inputs.js";
import { encode } from "../../dist/storage/container.js";
import { buildConcepts } from "../../dist/suggest/build/build-concepts.js";
import { processorTime } from "../support/clock.js";
import { printTable } from "../support/table.js";

const options = { docs: process.argv[2], out: "" };
const { corpus, taxonomy } = await loadCorpus(options);
const start = processorTime();
const concepts = buildConcepts(conceptInputs([corpus], taxonomy, [], options));
const seconds = processorTime() - start;
const bytes = encode(concepts).reduce((sum, piece) => sum + piece.length, 0);
printTable("Building the concepts", [
  {
    documents: corpus.texts.ends.length,
    categories: taxonomy.size,
    phrases: concepts.phrases.counts.length,
    "CPU seconds": seconds,
    "MB in the file": bytes / 1e6,
    "peak MB": Math.round(process.resourceUsage().maxRSS / 1000),
  },
]);
