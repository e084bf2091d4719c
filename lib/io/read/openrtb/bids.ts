// OpenRTB 2.6 bid responses as ads. Nothing is fetched, and no script runs.
import type { Ad } from "../../../text/text-batch.js";
import { parseList } from "../../tables/cells.js";
import { readCreative } from "./creative.js";

/** The fields that are read. Any others are ignored, the bid's own `cat` among them. */
export interface Bid {
  readonly id?: string;
  /** HTML, VAST, or a native response as JSON or as an object. */
  readonly adm?: string | object;
  readonly adomain?: readonly string[];
  readonly bundle?: string;
  readonly [field: string]: unknown;
}

export interface BidResponse {
  readonly seatbid?: readonly { readonly bid: readonly Bid[]; readonly [field: string]: unknown }[];
  readonly [field: string]: unknown;
}

export function isBid(value: object): value is Bid {
  return ("adm" in value || "impid" in value) && !("title" in value || "description" in value);
}

/** For a table of bids, which has the column `adm`: a row's ad. */
export function bidReader(keys: readonly string[]): (row: readonly string[]) => Ad {
  const [adm, adomain, bundle] = ["adm", "adomain", "bundle"].map((key) => keys.indexOf(key));
  return (row) => {
    const domains = row[adomain] ?? "";
    return adOfBid({
      adm: row[adm],
      adomain: (parseList(domains) ?? domains.split(/[,;|\s]+/)) as string[],
      bundle: row[bundle],
    });
  };
}

export function adOfBid({ id, adm, adm_native, adomain, bundle }: Bid): Ad {
  // Some exchanges send a native response as an object, in a field of its own.
  const { title, description, url, sponsor } = readCreative(adm || adm_native);
  const domains = [adomain].flat().filter((domain): domain is string => typeof domain === "string");
  return {
    id: id ?? undefined,
    title,
    // The sponsor's name is the creative's own claim, so it is read as text, and never trusted as `adomain` is.
    description: [description, sponsor].filter(Boolean).join(" "),
    url,
    advertiser: domains,
    bundle: typeof bundle === "string" || typeof bundle === "number" ? String(bundle) : undefined,
  };
}
