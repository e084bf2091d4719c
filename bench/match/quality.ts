// Alternate documents of a split are pages and ads. How many of a page's top five ads are from its own
// category, and how many ads of a blocked category still get through?
// Usage: npx tsx bench/match/quality.ts MODEL CORPUS_FOLDER [SPLIT]
import { type MatchOptions, openModel } from "../../dist/index.js";
import { type Document, readSplit } from "../support/corpus.js";

const [modelPath, corpus, split = "test"] = process.argv.slice(2);
const documents = readSplit(corpus, split);
const pages = documents.filter((_, i) => i % 2 === 0);
const ads = documents.filter((_, i) => i % 2 === 1);
const inventory = await openModel(modelPath).indexAds(ads);

/** The share of the five places for each page that hold an ad which `counts`. */
function share(of: Document[], options: (page: Document) => MatchOptions): number {
  let own = 0;
  for (const page of of) {
    for (const { row } of inventory.match(page, options(page)).matches)
      own += Number(ads[row - 1].category === page.category);
  }
  return Number((own / (5 * of.length)).toFixed(3));
}

/** Pages of about 200 words: ten documents of one category, run together. */
const longPages = [...new Set(pages.map(({ category }) => category))].flatMap((category) => {
  const own = pages.filter((page) => page.category === category).map(({ description }) => description);
  return Array.from({ length: Math.floor(own.length / 10) }, (_, i) => ({
    category,
    description: own.slice(10 * i, 10 * i + 10).join(" "),
  }));
});

console.log(`${pages.length} pages, ${ads.length} ads; share of the top five from the page's category`);
console.table({
  default: share(pages, () => ({})),
  exact: share(pages, () => ({ exact: true })),
  ...Object.fromEntries(
    [0, 0.5, 1].map((termWeight) => [`term weight ${termWeight}`, share(pages, () => ({ termWeight }))]),
  ),
  "long pages": share(longPages, () => ({})),
  "its category blocked": share(pages, ({ category }) => ({ block: [category] })),
});

// Each ad is matched against its own text, so only blocking can keep it out.
const categories = [...new Set(ads.map(({ category }) => category))];
const shown = (ad: Document, row: number, block: string): boolean =>
  inventory.match(ad, { block: [block], termWeight: 1 }).matches.some((match) => match.row === row);
const other = (ad: Document, i: number): string =>
  categories[(categories.indexOf(ad.category) + 1 + (i % (categories.length - 1))) % categories.length];
console.table({
  "ads that pass a block on their category":
    ads.filter((ad, i) => shown(ad, i + 1, ad.category)).length / ads.length,
  "ads lost to a block on another":
    ads.filter((ad, i) => !shown(ad, i + 1, other(ad, i))).length / ads.length,
});
