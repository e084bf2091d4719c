import { invalid } from "../../check-options.js";
import { AdtopicError, locatedAt } from "../../errors.js";
import { type Ad, joinFields, packTexts, type TextBatch } from "../../text/text-batch.js";
import { bidsOf } from "../tables/json/bid-responses.js";
import type { AdBatch } from "./ads.js";
import { adOfBid, type Bid, type BidResponse, isBid, withCreative } from "./openrtb/bids.js";

/** A string is read as running text. */
export type AdInput = Ad | Bid | string;
/** A response stands for its bids. */
export type Ads = readonly (AdInput | BidResponse)[] | BidResponse;

/** The longest ad that a program may pass. A file's rows have their own limit, `MAX_ROW_BYTES`. */
const MAX_CHARACTERS = 2 ** 24;

function field(name: string, value: unknown): string {
  if (typeof value === "string") return value;
  if (value === undefined || value === null) return "";
  throw invalid(`an ad's ${name}`, "a string", value);
}

/** Checks an ad that a program passed, and joins its fields. */
export function textOfAd(ad: AdInput): string {
  const text = typeof ad === "string" ? ad : isBid(Object(ad)) ? textOfBid(ad as Bid) : joinChecked(ad as Ad);
  if (text.length > MAX_CHARACTERS)
    throw new AdtopicError("LIMIT_EXCEEDED", `an ad has over ${MAX_CHARACTERS} characters`);
  return text;
}

/** Some exchanges send a native response as an object, in a field of its own. */
function textOfBid(bid: Bid): string {
  return withCreative(joinChecked(adOfBid(bid)), bid.adm || bid.adm_native);
}

function joinChecked(ad: Ad): string {
  if (
    typeof ad !== "object" ||
    ad === null ||
    !(
      "title" in ad ||
      "description" in ad ||
      "url" in ad ||
      "advertiser" in ad ||
      "bundle" in ad ||
      isBare(ad)
    )
  ) {
    throw invalid("an ad", "a string, or an object with a title, description, url or advertiser", ad);
  }
  return joinFields({
    title: field("title", ad.title),
    description: field("description", ad.description),
    url: field("url", ad.url),
    advertiser: Array.isArray(ad.advertiser)
      ? ad.advertiser.map((name) => field("advertiser", name))
      : field("advertiser", ad.advertiser),
    bundle: typeof ad.bundle === "string" ? ad.bundle : undefined,
  });
}

/** Whether it has no key but `id` and `category`, and so is an empty ad. Other keys suggest misnamed text. */
function isBare(ad: object): boolean {
  return Object.keys(ad).every((key) => key === "id" || key === "category");
}

export function idOfAd(ad: AdInput): string | undefined {
  const id = typeof ad === "string" ? undefined : ad.id;
  return id === undefined || id === null ? undefined : String(id);
}

/** Few enough that each step of classifying stays in cache. */
export const ADS_PER_BATCH = 1024;

/** Checks ads that a program passed, and packs them as a file's would be. Errors count them from `first`. */
export function packAds(ads: readonly AdInput[], first: number): AdBatch {
  const texts: string[] = [];
  try {
    for (const ad of ads) texts.push(textOfAd(ad));
  } catch (error) {
    throw locatedAt(`ads[${first + texts.length}]`, error);
  }
  return { texts: packTexts(texts), ids: ads.map(idOfAd) };
}

export function isList(ads: AdInput | Ads): ads is Ads {
  return Array.isArray(ads) || bidsOf(ads) !== undefined;
}

/** The ads, with each bid response's bids in its place. */
export function listAds(ads: Ads): readonly AdInput[] {
  const listed = Array.isArray(ads) ? ads : bidsOf(ads);
  if (!listed) throw invalid("ads", "an array", ads);
  return listed.some(bidsOf) ? listed.flatMap((ad) => bidsOf(ad) ?? [ad]) : listed;
}

export function* packInBatches(given: Ads): Generator<AdBatch> {
  const ads = listAds(given);
  for (let from = 0; from < ads.length; from += ADS_PER_BATCH)
    yield packAds(ads.slice(from, from + ADS_PER_BATCH), from);
}

export function isBatch(item: AdInput | AdBatch): item is AdBatch {
  return typeof item === "object" && item !== null && "texts" in item;
}

const LINE_FEED = 10;
/** No UTF-16 code unit takes more bytes in UTF-8. */
const MAX_BYTES_PER_UNIT = 3;

/** A batch of one, whose memory is used again for each text. */
export class SingleText {
  private readonly batch = { bytes: Buffer.alloc(2 ** 16), ends: new Uint32Array(1) };

  of(text: string): TextBatch {
    const room = MAX_BYTES_PER_UNIT * text.length + 1;
    const batch =
      room <= this.batch.bytes.length ? this.batch : { ...this.batch, bytes: Buffer.allocUnsafe(room) };
    batch.ends[0] = batch.bytes.write(text);
    batch.bytes[batch.ends[0]] = LINE_FEED;
    return batch;
  }
}
