// The ids that must block a topic, besides its own. IAB's tables between its taxonomies are too coarse for that.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { appendTo, range } from "../../arrays.js";
import { STARTER_SOURCES } from "../../assets.js";
import { PATH_SEPARATOR } from "../../taxonomy/category.js";
import { AD_PRODUCT_2, isContentId } from "../../taxonomy/cattax.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import { concatTexts, packTexts, type TextBatch } from "../../text/text-batch.js";
import { iabIdOf, readTopics, type Topic, topicId } from "./topics.js";

const LINE = /^([^#[\n]+) \[(.+)\]\r?$/gm;

/** Each topic's ids of Content 1.0, which are its parent's unless it has its own, and then those of Ad Product 2.0. */
function readFurtherIds(topics: readonly Topic[]): Map<string, readonly string[]> {
  const lines = readFileSync(join(STARTER_SOURCES, "iab-ids.txt"), "utf8").matchAll(LINE);
  const listed = new Map<string, string[]>();
  for (const [, path, ids] of lines)
    for (const id of ids.split("] [")) appendTo(listed, topicId(path.split(PATH_SEPARATOR)), id);
  const byTopic = new Map<string, readonly string[]>();
  for (const { id, path } of topics) {
    const [own, inherited] = [listed.get(id) ?? [], byTopic.get(topicId(path.slice(0, -1))) ?? []];
    const content = (own.some(isContentId) ? own : inherited).filter(isContentId);
    byTopic.set(id, [...content, ...[...inherited, ...own].filter((other) => !isContentId(other))]);
  }
  return byTopic;
}

/**
 * `TaxonomyData.furtherIds`, for a taxonomy that has ids of Ad Product 2.0. A category has the ids of the topic that it
 * is, or else of all the topics with its product id, or else its parent's.
 */
export function furtherIdsOf(taxonomy: Taxonomy): TextBatch | undefined {
  const { scheme, codes } = taxonomy.data;
  if (![scheme, ...codes.map((own) => own.scheme)].includes(AD_PRODUCT_2)) return undefined;
  const topics = readTopics();
  const byTopic = readFurtherIds(topics);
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
