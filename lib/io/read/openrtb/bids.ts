// OpenRTB 2.6 bid responses as ads. Nothing is fetched, and no script runs.
import { type Ad, FIELD_SEPARATOR, joinFields } from "../../../text/text-batch.js";
import { readCreative } from "./creative.js";

/** An ad's own fields are read too. Any others are ignored, the bid's `cat` among them. */
export interface Bid extends Ad {
  /** HTML, VAST, or a native response as JSON or as an object. */
  readonly adm?: string | object;
  readonly adomain?: readonly string[];
  readonly [field: string]: unknown;
}

export interface BidResponse {
  readonly seatbid?: readonly { readonly bid: readonly Bid[]; readonly [field: string]: unknown }[];
  readonly [field: string]: unknown;
}

export function isBid(value: object): value is Bid {
  return "adm" in value || "adm_native" in value || "impid" in value;
}

/** A bid's fields but for its markup. */
export function adOfBid({ title, description, url, advertiser, adomain, bundle }: Bid): Ad {
  const names = [adomain, advertiser].flat().filter((name): name is string => typeof name === "string");
  return {
    title,
    description,
    url,
    advertiser: names,
    bundle: typeof bundle === "number" ? String(bundle) : bundle,
  };
}

/** Adds the words of a bid's markup to the text of its other fields. */
export function withCreative(text: string, markup: unknown): string {
  const [title, description, url, names = ""] = text.split(FIELD_SEPARATOR);
  const creative = readCreative(markup);
  const join = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(" ");
  return joinFields({
    title: join(title, creative.title),
    // The sponsor's name is the creative's own claim, so it is read as text, and never trusted as `adomain` is.
    description: join(description, creative.description, creative.sponsor),
    url: join(url, creative.url),
    advertiser: names,
  });
}
