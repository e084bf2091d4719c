import { range } from "../arrays.js";
import { AdtopicError } from "../errors.js";
import { topKBy } from "../sparse/top-k.js";
import { PATH_SEPARATOR } from "./category.js";
import { pathKey, splitPath, type Taxonomy } from "./taxonomy.js";

const MAX_OFFERED = 3;

/** The node with this path or id, or the only one with this path suffix. Otherwise the error suggests the nearest. */
export function requireCategory(taxonomy: Taxonomy, label: string): number {
  const found = taxonomy.find(label);
  if (found !== undefined) return found;

  const wanted = splitPath(label);
  const [name, key] = [pathKey(wanted.slice(-1)), pathKey(wanted)];
  const names = range(taxonomy.size).map((node) => pathKey([taxonomy.name(node)]));
  const endOfPath = (node: number): string => pathKey(taxonomy.category(node).path.slice(-wanted.length));
  const named = range(taxonomy.size).filter((node) => names[node] === name && endOfPath(node) === key);
  if (named.length === 1) return named[0];

  const nameSimilarity = diceSimilarityTo(name);
  const pathSimilarity = diceSimilarityTo(key);
  const nearest =
    named.length > 0 ? named : topKBy(range(taxonomy.size), (node) => nameSimilarity(names[node]), 50);
  const offered = topKBy(
    nearest,
    (node) => nameSimilarity(names[node]) + pathSimilarity(endOfPath(node)),
    MAX_OFFERED,
  )
    .map((node) => JSON.stringify(taxonomy.category(node).path.join(PATH_SEPARATOR)))
    .join(", ");
  const shown = JSON.stringify(label.slice(0, 200));
  throw new AdtopicError(
    "UNKNOWN_CATEGORY",
    named.length > 0
      ? `${named.length} categories are named ${shown}; give a path, such as ${offered}`
      : `there is no category ${shown}; the nearest are ${offered}`,
  );
}

/** Dice's coefficient over character bigrams, which tolerates both typos and missing words. */
function diceSimilarityTo(wanted: string): (text: string) => number {
  const bigramsOf = (text: string): string[] => {
    const padded = ` ${text} `;
    return range(text.length + 1).map((at) => padded.slice(at, at + 2));
  };
  const bigrams = new Set(bigramsOf(wanted));
  return (text) => {
    const own = new Set(bigramsOf(text));
    return (2 * [...own].filter((bigram) => bigrams.has(bigram)).length) / (own.size + bigrams.size);
  };
}
