import type { Ad } from "../text/text-batch.js";

const FIELD_MARK = " | ";

/** A line is an ad, `Headline | description | display URL`, or else a list of phrases. */
export function documentOf(line: string): Ad {
  const [title, description, url] = line.split(FIELD_MARK);
  return { title, description, url };
}

/** Lists of products, brands and searches: the phrases of one line go together, as those of a search do. */
export function isList(line: string): boolean {
  return !line.includes(FIELD_MARK);
}
