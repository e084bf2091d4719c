// IAB's own tables between Content 1.0 and Ad Product 2.0 are too coarse to block by, so the topics have ids of their own.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { appendTo, range } from "../../arrays.js";
import { STARTER_SOURCES } from "../../assets.js";
import { PATH_SEPARATOR } from "../../taxonomy/category.js";
import { AD_PRODUCT_2 } from "../../taxonomy/cattax.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import { concatTexts, packTexts, type TextBatch } from "../../text/text-batch.js";
import { iabIdOf, readTopics, type Topic, topicId } from "./topics.js";

const LINE = /^([^#[\n]+) \[(.+)\]\r?$/gm;

/** Each topic's ids, which are its parent's unless it is listed. */
function readContentIds(topics: readonly Topic[]): Map<string, readonly string[]> {
  const lines = readFileSync(join(STARTER_SOURCES, "content-ids.txt"), "utf8").matchAll(LINE);
  const byTopic = new Map<string, readonly string[]>(
    Array.from(lines, ([, path, ids]) => [topicId(path.split(PATH_SEPARATOR)), ids.split("] [")]),
  );
  for (const { id, path } of topics)
    byTopic.set(id, byTopic.get(id) ?? byTopic.get(topicId(path.slice(0, -1))) ?? []);
  return byTopic;
}

/**
 * `TaxonomyData.contentIds`, for a taxonomy that has ids of Ad Product 2.0. A category has the ids of the topic that it
 * is, or else of all the topics with its product id, or else its parent's.
 */
export function contentIdsOf(taxonomy: Taxonomy): TextBatch | undefined {
  const { scheme, codes } = taxonomy.data;
  if (![scheme, ...codes.map((own) => own.scheme)].includes(AD_PRODUCT_2)) return undefined;
  const topics = readTopics();
  const byTopic = readContentIds(topics);
  const byProduct = new Map<string | undefined, (readonly string[])[]>();
  for (const { id, codes } of topics.toSorted((left, right) => left.path.length - right.path.length))
    appendTo(byProduct, codes[AD_PRODUCT_2], byTopic.get(id) ?? []);
  const texts: string[] = [];
  for (const node of range(taxonomy.size)) {
    const ids = byTopic.get(taxonomy.category(node).id) ?? byProduct.get(iabIdOf(taxonomy, node))?.flat();
    texts.push(ids ? [...new Set(ids)].join(" ") : (texts[taxonomy.parents[node]] ?? ""));
  }
  return concatTexts([packTexts(texts)]);
}
