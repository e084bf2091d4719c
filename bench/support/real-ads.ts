// Real ads that numbers may be fitted to: the rows of ads/sensitive.tsv that are in no other file, nor share 60% of
// their words with a row of one. The project holds only their model-labelled IAB ids, under digests of their text.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DATA } from "./paths.ts";
import { type Row, readRows } from "./small-sets.ts";

export const IAB_FILE: string = join(DATA, "taxonomies", "iab", "Ad Product Taxonomy 2.0.tsv");
const LABELS = join(import.meta.dirname, "real-ad-labels.tsv");

/** An ad whose `category` is an id of IAB Ad Product 2.0. */
export function withIabId({ iab_id, title, description, url }: Row): Row {
  return { category: iab_id, title, description, url };
}

/** Those that name a product, and those that do not, in the order of their digests, which is as good as random. */
export function readFittingAds(): { named: Row[]; vague: Row[] } {
  const digestOf = ({ title, description, url }: Row): string =>
    createHash("sha256").update([title, description, url].join("\t")).digest("hex").slice(0, 12);
  const byDigest = new Map(readRows("ads", "sensitive.tsv").map((row) => [digestOf(row), row]));
  const [, ...lines] = readFileSync(LABELS, "utf8").trimEnd().split("\n");
  const ads = lines.map((line) => {
    const [digest, iab_id] = line.split("\t");
    return withIabId({ ...(byDigest.get(digest) as Row), iab_id });
  });
  return {
    named: ads.filter(({ category }) => category !== "none"),
    vague: ads.filter(({ category }) => category === "none"),
  };
}
