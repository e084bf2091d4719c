// The time, memory and file size that the concepts of a corpus cost.
// Usage: npx tsx bench/suggest/build.ts DOCS.tsv
import { loadCorpus } from "../../dist/api/build-inputs.js";
import { conceptInputs } from "../../dist/api/concept-inputs.js";
import { encode } from "../../dist/model/format.js";
import { buildConcepts } from "../../dist/suggest/build/build-concepts.js";

const options = { docs: process.argv[2], out: "" };
const { corpus, taxonomy } = await loadCorpus(options);
const start = process.cpuUsage();
const concepts = buildConcepts(conceptInputs([corpus], taxonomy, [], options));
const { user, system } = process.cpuUsage(start);
const bytes = encode(concepts).reduce((sum, piece) => sum + piece.length, 0);
console.table([
  {
    documents: corpus.texts.ends.length,
    categories: taxonomy.size,
    phrases: concepts.phrases.counts.length,
    "CPU seconds": Number(((user + system) / 1e6).toFixed(1)),
    "MB in the file": Number((bytes / 1e6).toFixed(1)),
    "peak MB": Math.round(process.resourceUsage().maxRSS / 1000),
  },
]);
