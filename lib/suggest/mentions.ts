import { sumOf } from "../arrays.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import { type Branch, heavierFirst, truncate } from "../taxonomy/truncate.js";
import type { ConceptIndex } from "./concept-index.js";
import type { Evidence } from "./evidence.js";
import { documentOf, postingWeight } from "./postings.js";

/** A keyword's mentions in one category or subtree: the unit that is clustered into senses. */
export interface MentionGroup {
  readonly node: number;
  /** A sample of the mentions. A mention is the posting of a document that holds the keyword. */
  readonly postings: number[];
  /** The sum of all mentions' prominence weights, estimated from the sample. */
  weight: number;
}

/** These two bound the time of a suggestion. */
const MAX_SAMPLE = 240;
const MAX_GROUPS = 24;

/** Groups the mentions under `top` by category or, if those are too many, by subtree. Heaviest first. */
export function groupMentions(
  index: ConceptIndex,
  { postings, node }: Evidence,
  top: number,
): MentionGroup[] {
  if (postings.length === 0) return node === undefined ? [] : [{ node, postings: [], weight: 1 }];
  const { documentNodes, taxonomy } = index;
  const byNode = new Map<number, MentionGroup>();
  // A systematic sample. Documents are sorted by category, so it is stratified too.
  const step = Math.max(1, postings.length / MAX_SAMPLE);
  for (let at = step / 2; at < postings.length; at += step) {
    const posting = postings[Math.floor(at)];
    const count = documentNodes.read(documentOf(posting));
    for (let i = 0; i < count; i++) {
      const own = documentNodes.ids[i];
      if (top !== ROOT && !taxonomy.contains(top, own)) continue;
      const group = byNode.get(own) ?? { node: own, postings: [], weight: 0 };
      group.postings.push(posting);
      group.weight += (step * postingWeight(posting)) / count;
      byNode.set(own, group);
    }
  }
  if (byNode.size <= MAX_GROUPS) return [...byNode.values()].sort(heavierFirst);

  // Each category's mentions go to the nearest of the heaviest branches at or above it.
  const groups: MentionGroup[] = [];
  const root = truncate(taxonomy, byNode.values());
  const heaviest = heaviestBranches(root);
  const gather = (branch: Branch, above?: MentionGroup): void => {
    const group = heaviest.has(branch) ? { node: branch.node, postings: [], weight: 0 } : above;
    if (group && group !== above) groups.push(group);
    const own = byNode.get(branch.node);
    if (group && own) {
      for (const posting of own.postings) group.postings.push(posting);
      group.weight += own.weight;
    }
    for (const child of branch.children) gather(child, group);
  };
  gather(root);
  return groups.filter(({ weight }) => weight > 0).sort(heavierFirst);
}

export function totalWeight(groups: readonly MentionGroup[]): number {
  return sumOf(groups, ({ weight }) => weight);
}

/** Best-first search down from the root. */
function heaviestBranches(root: Branch): Set<Branch> {
  const chosen = new Set<Branch>();
  const frontier = root.children.slice(0, MAX_GROUPS);
  while (chosen.size < MAX_GROUPS && frontier.length > 0) {
    const heaviest = frontier.reduce((best, branch) => (branch.weight > best.weight ? branch : best));
    frontier.splice(frontier.indexOf(heaviest), 1, ...heaviest.children.slice(0, MAX_GROUPS));
    chosen.add(heaviest);
  }
  return chosen;
}
