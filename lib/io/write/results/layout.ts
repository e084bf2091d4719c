import type { Explanation, Predictions } from "../../../classify/predictions.js";
import type { Category } from "../../../taxonomy/category.js";
import type { AdBatch } from "../../read/ads.js";
import type { ByteWriter } from "../byte-writer.js";

export const SCORE_PLACES = 6;
export const CONFIDENCE_PLACES = 4;

export interface LayoutOptions {
  /** How many categories an ad may have. */
  top: number;
  category: (node: number) => Category;
  /** The scheme of the categories' own ids, if it is a published one. */
  scheme?: string;
  /** The taxonomy that `openrtb` prints; by default, that of `scheme`. */
  cattax?: number;
  /** The schemes of the categories' `codes`. Formats with columns get one for each. */
  codeSchemes?: readonly string[];
  /** Adds the column `language`. */
  hasLanguages?: boolean;
  /** Adds the column `second_opinion`. */
  thorough?: boolean;
  /** Adds the column `explanation`. */
  explain?: boolean;
}

/** A batch of ads. `firstRow` is the number of its first, counted from 1. */
export interface Rows {
  readonly batch: AdBatch;
  readonly firstRow: number;
}

export interface Results extends Rows {
  readonly predictions: Predictions;
}

/** One format of text. */
export interface Layout<Answered extends Rows = Results> {
  head?(header: readonly string[]): string;
  row(out: ByteWriter, results: Answered, index: number): void;
  readonly tail?: string;
}

/** Encodes a category when it is first printed, and remembers the bytes. */
export function cacheByNode(format: (node: number) => string): (node: number) => Uint8Array {
  const cache: (Uint8Array | undefined)[] = [];
  return (node) => {
    // Filled in order, as a sparse array would become a slow dictionary.
    while (cache.length <= node) cache.push(undefined);
    cache[node] ??= Buffer.from(format(node));
    return cache[node];
  };
}

/** An explanation on one line: `hotel 62%, spa 21%, +resort 17%`, where `+` marks an expanded term. */
export function describeExplanation({ terms, expanded }: Explanation): string {
  const describe = (mark: string, list: Explanation["terms"]) =>
    list.map(({ term, share }) => `${mark}${term} ${Math.round(share * 100)}%`);
  return [...describe("", terms), ...describe("+", expanded)].join(", ");
}

/** Makes the user's column names distinct from ours and from each other. */
export function distinctNames(names: readonly string[], ours: readonly string[] = []): string[] {
  const taken = new Set(ours);
  return names.map((name) => {
    let distinct = name;
    for (let n = 1; taken.has(distinct.toLowerCase()); n++) distinct = `input_${name}${n > 1 ? `_${n}` : ""}`;
    taken.add(distinct.toLowerCase());
    return distinct;
  });
}
