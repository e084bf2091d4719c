// Alternate documents of a split are pages and ads. How many of a page's top five ads are from its own
// category, and how many ads of a blocked category still get through?
// Usage: npx tsx bench/match/quality.ts MODEL CORPUS_FOLDER|LABELLED.tsv [SPLIT]

import { openModel } from "../../dist/index.js";
import { printTable } from "../support/table.js";
import { isOneFile, pagesAndAds } from "./measures.js";

const [modelPath, corpus, split = "test"] = process.argv.slice(2);
const { pages, ads, precision, blocking } = pagesAndAds(corpus, split);
const inventory = await openModel(modelPath).indexAds(ads);

/** Pages of about 200 words: ten documents of one category, joined. */
const longPages = [...new Set(pages.map(({ category }) => category))].flatMap((category) => {
  const own = pages.filter((page) => page.category === category).map(({ description }) => description);
  return Array.from({ length: Math.floor(own.length / 10) }, (_, i) => ({
    category,
    description: own.slice(10 * i, 10 * i + 10).join(" "),
  }));
});

printTable(`${pages.length} pages, ${ads.length} ads: share of the top five from the page's category`, [
  {
    default: precision(inventory, () => ({})),
    exact: precision(inventory, () => ({ exact: true })),
    "shared words alone": precision(inventory, () => ({ termWeight: 1 })),
    "long pages": precision(inventory, () => ({}), longPages),
  },
]);
if (!isOneFile(corpus)) {
  const { passed, lost } = blocking(inventory);
  printTable("Blocking", [
    {
      "precision with the page's category blocked": precision(inventory, ({ category }) => ({
        block: [category],
      })),
      "pass a block on their category": passed,
      "lost to a block on another": lost,
    },
  ]);
}
