import { readFileSync } from "node:fs";
import { join } from "node:path";

export interface Document {
  readonly category: string;
  readonly description: string;
}

/** A split of a corpus whose columns are category, title, description and url. */
export function readSplit(corpus: string, split: string): Document[] {
  const [, ...rows] = readFileSync(join(corpus, `${split}.tsv`), "utf8")
    .trimEnd()
    .split("\n");
  return rows.map((row) => {
    const [category, title, description] = row.split("\t");
    return { category, description: `${title} ${description}`.trim() };
  });
}
