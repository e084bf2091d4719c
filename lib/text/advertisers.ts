// Finds who placed an ad, by the advertiser's field or else by the URL's domain. A whole name is looked up, so
// "Boots" there is a pharmacy too, though as a word it is only footwear.
import { asBuffer } from "../arrays.js";
import { ANALYZERS } from "./analyzer.js";
import { getWord, mixFirst, mixSecond } from "./fingerprint.js";
import { ABSENT, PairTable } from "./pair-table.js";
import { ADVERTISER_SEPARATOR } from "./text-batch.js";

/** The second level of a public suffix, as in "co.uk". */
const SECOND_LEVEL = /^(?:com?|org|net|ac|gov|edu)$/i;
/** 1 for a byte of a host name. */
const IN_HOST = Uint8Array.from({ length: 256 }, (_, byte) => +/[a-z\d.-]/i.test(String.fromCharCode(byte)));
const [DOT, HYPHEN, SLASH, COLON] = Buffer.from(".-/:");
/** A space, or a capitalised word after the last dot, as in "J.Crew". */
const NOT_A_HOST = /\s|\.[A-Z][a-z]+$/;
/** A page on one of these is somebody else's: a profile, a video or an app. */
const ON_A_PLATFORM =
  /^(?:facebook|instagram|youtube|tiktok|twitter|linkedin|pinterest|reddit|google|apple|spotify|eventbrite)\.[a-z.]+\/\w/i;
/** Words that a company's name may be written with or without. */
const LEADING_WORD = "the";
const TRAILING_WORD =
  /^(?:inc|llc|ltd|limited|plc|corp|corporation|co|company|gmbh|official|us|usa|uk|canada|australia|india)$/;
/** No name or host is longer. */
const MAX_BYTES = 512;

/** The key of a name or a domain: "The Home Depot, Inc." and "www.homedepot.com" are both "homedepot". */
export function advertiserKey(name: string): string {
  const bytes = Buffer.from(name.trim());
  const start = NOT_A_HOST.test(name.trim()) ? -1 : domainStart(bytes, 0, bytes.length);
  if (start < 0) return nameKey(name);
  return bytes.toString("latin1", start, bytes.indexOf(DOT, start)).replaceAll("-", "").toLowerCase();
}

/** Where a host's label before its public suffix starts, as "boots" in "https://m.boots.co.uk/offers", or -1. */
function domainStart(bytes: Uint8Array, start: number, end: number): number {
  // The starts of the last three labels.
  let [third, second, last] = [-1, -1, start];
  let at = start;
  for (; at < end && IN_HOST[bytes[at]]; at++) {
    if (bytes[at] !== DOT) continue;
    third = second;
    second = last;
    last = at + 1;
  }
  if (second < 0 && bytes[at] === COLON && bytes[at + 1] === SLASH)
    return domainStart(bytes, at + 3, Math.min(end, start + MAX_BYTES));
  if (at - last < 2) return -1;
  const mayHaveTwo = at - last === 2 && third >= 0 && last - second <= 4;
  return mayHaveTwo && SECOND_LEVEL.test(asBuffer(bytes).toString("latin1", second, last - 1))
    ? third
    : second;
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

  /** The row of the first known one of the advertisers that lie between two offsets, or `ABSENT`. */
  byName(bytes: Uint8Array, start: number, end: number): number {
    const names = asBuffer(bytes).toString("utf8", start, Math.min(end, start + MAX_BYTES));
    for (const name of names.split(ADVERTISER_SEPARATOR)) {
      const row = getWord(this.rows, advertiserKey(name));
      if (row !== ABSENT) return row;
    }
    return ABSENT;
  }

  /** Most ads have a URL, so it makes no string unless the domain is known. */
  byUrl(bytes: Uint8Array, start: number, end: number): number {
    let first = 0;
    let second = 0;
    const label = domainStart(bytes, start, end);
    if (label < 0) return ABSENT;
    for (let at = label; bytes[at] !== DOT; at++) {
      if (bytes[at] === HYPHEN) continue;
      // This bit makes a letter lower case, and digits have it already.
      first = mixFirst(first, bytes[at] | 32);
      second = mixSecond(second, bytes[at] | 32);
    }
    const row = this.rows.get(first, second);
    if (row === ABSENT) return row;
    return ON_A_PLATFORM.test(asBuffer(bytes).toString("latin1", label, Math.min(end, label + 32)))
      ? ABSENT
      : row;
  }
}
