import { AdtopicError } from "../../errors.js";
import { PATH_SEPARATOR, type TaxonomySource } from "../../taxonomy/category.js";
import { AD_PRODUCT_2 } from "../../taxonomy/cattax.js";
import { truthOfLabels } from "../../taxonomy/metrics.js";
import { pathKey, splitPath, type Taxonomy } from "../../taxonomy/taxonomy.js";
import { type Topic, topicId } from "./topics.js";

type Categories = TaxonomySource["categories"];

const LOOKS_LIKE_AN_ID = /^(\d+|[a-z\d-]+(\/[a-z\d-]+)+)$/;
const MAX_NAMED = 5;

/** For each IAB id, the shallowest topic that has it. A label that is an IAB id means that topic. */
export function topicsByCode(topics: readonly Topic[]): Map<string, Topic> {
  const broadestLast = topics.toSorted((left, right) => left.path.length - right.path.length).reverse();
  return new Map(broadestLast.map((topic) => [topic.codes[AD_PRODUCT_2], topic]));
}

/**
 * For each topic that some label gives by IAB id, all the topics that carry that id. The label fits any of them,
 * unless another label names the topic itself.
 */
export function synonymsOf(
  topics: readonly Topic[],
  labels: Iterable<string>,
  taxonomy: Taxonomy,
): Map<number, number[]> {
  const byCode = topicsByCode(topics);
  const nodeOf = ({ id }: Topic): number => taxonomy.findId(id) as number;
  const synonyms = new Map<number, number[]>();
  const distinct = [...new Set(labels)];
  const named = new Set(
    distinct.flatMap((label) => (byCode.has(label) ? [] : truthOfLabels(taxonomy, [label]).nodes)),
  );
  for (const label of distinct) {
    const broadest = byCode.get(label);
    if (broadest && !named.has(nodeOf(broadest)))
      synonyms.set(nodeOf(broadest), topics.filter(({ codes }) => codes[AD_PRODUCT_2] === label).map(nodeOf));
  }
  return synonyms;
}

/** The starter taxonomy, with a new category for each label that is no topic's id, IAB id, path or name. */
export function widenTaxonomy(
  topics: readonly Topic[],
  labels: Iterable<string>,
  onNotice?: (message: string) => void,
): TaxonomySource {
  // Listing a topic's path again under its IAB id makes that id an alias, which labels may use.
  const listed = [...topics, ...Array.from(topicsByCode(topics), ([id, topic]) => ({ ...topic, id }))];
  const ids = new Set(listed.map(({ id }) => id));
  const names = new Set(topics.map(({ path }) => pathKey(path.slice(-1))));
  const byPath = new Map<string, Categories[number]>(topics.map((topic) => [pathKey(topic.path), topic]));
  const added: Categories[number][] = [];
  for (const label of new Set(labels)) {
    const path = splitPath(label);
    if (ids.has(label) || names.has(pathKey(path))) continue;
    if (LOOKS_LIKE_AN_ID.test(label) && (ids.has(label.split("/")[0]) || !label.includes("/"))) {
      throw new AdtopicError(
        "UNKNOWN_CATEGORY",
        `the label ${JSON.stringify(label)} is not the id of a starter topic or of IAB Ad Product 2.0`,
      );
    }
    for (let depth = 1; depth <= path.length; depth++) {
      const names = path.slice(0, depth);
      if (byPath.has(pathKey(names))) continue;
      const id = ids.has(topicId(names)) ? undefined : topicId(names) || undefined;
      const category = { id, path: names, codes: byPath.get(pathKey(names.slice(0, -1)))?.codes };
      if (id) ids.add(id);
      byPath.set(pathKey(names), category);
      added.push(category);
    }
  }
  if (added.length > 0) onNotice?.(describe(added));
  return { categories: [...listed, ...added] };
}

/** A misspelt label becomes a category too, so the user is shown what was added. */
function describe(added: Categories): string {
  const named = added.slice(0, MAX_NAMED).map(({ path }) => JSON.stringify(path.join(PATH_SEPARATOR)));
  const rest = added.length > MAX_NAMED ? ` and ${added.length - MAX_NAMED} more` : "";
  return `added to the starter taxonomy: ${named.join(", ")}${rest}`;
}
