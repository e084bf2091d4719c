import type { Corpus } from "../../classify/training/corpus.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import type { BlindAds } from "./blind-labels.js";
import type { FiledLine } from "./lines.js";

/** What the starter corpus gives to a build. */
export interface Loan {
  readonly lines: readonly FiledLine[];
  /** Only where every topic's category is known for certain, and not guessed. */
  readonly tuningAds?: Corpus;
  /** Given along with `tuningAds`. */
  readonly blindAds?: readonly BlindAds[];
}

export function describeLoan({ lines }: Loan, { size }: Taxonomy): string {
  const borrowers = new Set(lines.map(({ node }) => node)).size;
  return `the starter corpus lent ${lines.length} documents to ${borrowers} of the ${size} categories`;
}
