import { appendTo } from "../../arrays.js";
import { type Topic, topicId } from "../../io/read/taxonomy/starter-topics.js";
import { AD_PRODUCT_2 } from "../../taxonomy/cattax.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";

export * from "../../io/read/taxonomy/starter-topics.js";

export function iabIdOf(taxonomy: Taxonomy, node: number): string | undefined {
  const { id, codes } = taxonomy.category(node);
  return taxonomy.data.scheme === AD_PRODUCT_2 ? id : codes?.[AD_PRODUCT_2];
}

/** For each topic, the categories that have its IAB id, or else that of its nearest ancestor, if any do. */
export function nodesByIabId(topics: readonly Topic[], taxonomy: Taxonomy): (number[] | undefined)[] {
  const nodesOfId = new Map<string | undefined, number[]>();
  for (let node = 0; node < taxonomy.size; node++) {
    appendTo(nodesOfId, iabIdOf(taxonomy, node), node);
  }
  const found = new Map<string, number[] | undefined>();
  return topics.map(({ id, path, codes }) => {
    found.set(id, nodesOfId.get(codes[AD_PRODUCT_2]) ?? found.get(topicId(path.slice(0, -1))));
    return found.get(id);
  });
}
