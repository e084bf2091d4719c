import { Readable } from "node:stream";
import { listOf } from "../arrays.js";
import { type Corpus, corpusSize } from "../classify/training/corpus.js";
import type { Taxonomy } from "../taxonomy/taxonomy.js";
import { extendsStarter } from "./inputs.js";
import type { BuildOptions } from "./options.js";
import { searchesOf } from "./starter/lines.js";
import { readTopics, type Topic } from "./starter/topics.js";

/** Past either of these, the user's own documents leave the starter corpus little to add. */
const MAX_DOCUMENTS = 200;
const MAX_FOR_EACH_CATEGORY = 10;

/** The starter corpus, if the build is to use it. Unasked, it is lent only to a default model of English. */
export function topicsToBorrow(
  options: BuildOptions,
  corpus: Corpus,
  { size }: Taxonomy,
): Topic[] | undefined {
  const { starter, taxonomy, method = "auto", analyzer = "english", vectors } = options;
  const isDefault = method === "auto" && analyzer === "english" && vectors === undefined;
  const hasFewLabels = corpusSize(corpus) < Math.min(MAX_DOCUMENTS, MAX_FOR_EACH_CATEGORY * size);
  return (starter ?? (taxonomy !== undefined && isDefault && hasFewLabels)) ? readTopics() : undefined;
}

/** The options, with the starter corpus's searches as one more query log if the build extends it. */
export function withSearches(options: BuildOptions, topics?: readonly Topic[]): BuildOptions {
  if (!topics || !extendsStarter(options)) return options;
  const stream = Readable.from([Buffer.from(searchesOf(topics).join("\n"))]);
  return { ...options, queries: [...listOf(options.queries), { name: "starter-searches.txt", stream }] };
}
