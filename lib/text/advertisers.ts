// Finds who placed an ad, by the advertiser's field or else by the URL's domain. A name counts only as a whole, so
// "Boots" there is a pharmacy, though it is footwear in running text.
import { asBuffer } from "../arrays.js";
import { ANALYZERS } from "./analyzer.js";
import { getWord } from "./fingerprint.js";
import { ABSENT, PairTable } from "./pair-table.js";
import { ADVERTISER_SEPARATOR, FIELD_SEPARATOR } from "./text-batch.js";

/** A host's label before its public suffix, as "boots" in "https://m.boots.co.uk/offers". */
const DOMAIN =
  /^(?:\w+:\/\/)?(?:[\w-]+\.)*?([\w-]+)\.(?:(?:com?|org|net|ac|gov|edu)\.[a-z]{2}|[a-z]{2,})(?:[/:?#\s]|$)/i;
/** Words that a company's name may be written with or without. */
const LEADING_WORD = "the";
const TRAILING_WORD =
  /^(?:inc|llc|ltd|limited|plc|corp|corporation|co|company|gmbh|official|us|usa|uk|canada|australia|india)$/;
/** No name or host is longer. */
const MAX_BYTES = 512;

/** The key of a name or a domain: "The Home Depot, Inc." and "www.homedepot.com" are both "homedepot". */
export function advertiserKey(name: string): string {
  return domainKey(name.trim()) ?? nameKey(name);
}

function domainKey(url: string): string | undefined {
  return DOMAIN.exec(url)?.[1].replaceAll("-", "").toLowerCase();
}

function nameKey(name: string): string {
  const words = ANALYZERS.english.words(name).filter((word) => word !== "and");
  if (words.length > 1 && words[0] === LEADING_WORD) words.shift();
  while (words.length > 1 && TRAILING_WORD.test(words[words.length - 1])) words.pop();
  return words.join("");
}

export class AdvertiserFinder {
  private readonly rows: PairTable;

  /** `slots` are those of a `PairTable`, from a key's fingerprint to the row of the advertiser's trade. */
  constructor(slots: Int32Array) {
    this.rows = new PairTable(slots);
  }

  /** The row of the first known advertiser, or `ABSENT`. The bytes are a text's URL and all that follows it. */
  find(bytes: Uint8Array, start: number, end: number): number {
    const fields = asBuffer(bytes).toString("utf8", start, Math.min(end, start + 8 * MAX_BYTES));
    const split = fields.indexOf(FIELD_SEPARATOR);
    if (split >= 0) {
      for (const name of fields.slice(split + 1, split + MAX_BYTES).split(ADVERTISER_SEPARATOR)) {
        const row = getWord(this.rows, advertiserKey(name));
        if (row !== ABSENT) return row;
      }
    }
    const key = domainKey(fields.slice(0, Math.min(split < 0 ? MAX_BYTES : split, MAX_BYTES)));
    return key === undefined ? ABSENT : getWord(this.rows, key);
  }
}
