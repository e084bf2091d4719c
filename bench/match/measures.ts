import { basename, dirname } from "node:path";
import type { Inventory, MatchOptions } from "../../dist/index.js";
import { type Document, readSplit } from "../support/corpus.js";

/** Whether the data is one labelled file, whose labels need not be the model's, and not a corpus's folder. */
export const isOneFile = (data: string): boolean => data.endsWith(".tsv");

/** One file's odd rows, counted from 0, are its validation split, and its even rows its test split. */
function documentsOf(data: string, split: string): Document[] {
  if (!isOneFile(data)) return readSplit(data, split);
  const parity = split === "test" ? 0 : 1;
  return readSplit(dirname(data), basename(data, ".tsv")).filter((_, i) => i % 2 === parity);
}

/** Alternate documents of a split as pages and as ads, and what is measured on an inventory of those ads. */
export function pagesAndAds(data: string, split: string) {
  const documents = documentsOf(data, split);
  const pages = documents.filter((_, i) => i % 2 === 0);
  const ads = documents.filter((_, i) => i % 2 === 1);
  const categories = [...new Set(ads.map(({ category }) => category))];

  /** Precision at 5, where an ad is relevant if it has the page's category. */
  function precision(inventory: Inventory, options: (page: Document) => MatchOptions, of = pages): number {
    const relevant = of.flatMap((page) =>
      inventory
        .match(page, options(page))
        .matches.filter(({ row }) => ads[row - 1].category === page.category),
    );
    return relevant.length / (5 * of.length);
  }

  /** The shares of ads that pass a block on their own category, and that are lost to a block on another. */
  function blocking(inventory: Inventory): { passed: number; lost: number } {
    // Each ad is matched against its own text, so only blocking can keep it out.
    const isShown = (ad: number, block: string): boolean =>
      inventory.match(ads[ad], { block: [block], termWeight: 1 }).matches.some(({ row }) => row === ad + 1);
    const other = (own: string, ad: number): string =>
      categories[(categories.indexOf(own) + 1 + (ad % (categories.length - 1))) % categories.length];
    return {
      passed: ads.filter(({ category }, ad) => isShown(ad, category)).length / ads.length,
      lost: ads.filter(({ category }, ad) => !isShown(ad, other(category, ad))).length / ads.length,
    };
  }
  return { pages, ads, precision, blocking };
}
