// Reads and checks the JSON requests, on whichever thread answers them.

import type { Page } from "../api/inventory.js";
import { invalid } from "../check-options.js";
import type { ClassifyOptions } from "../classify/options.js";
import { AdtopicError, locatedAt } from "../errors.js";
import { type AdInput, textOfAd } from "../io/read/ad-objects.js";
import type { MatchOptions } from "../match/match.js";
import { readBody } from "./fields.js";
import { MAX_ADS, MAX_CATEGORIES, MAX_SMALL_CATEGORIES } from "./limits.js";
import { CLASSIFY, MATCH } from "./schemas.js";

export interface ClassifyRequest extends ClassifyOptions {
  readonly ads: AdInput[];
}

export interface MatchRequest extends MatchOptions {
  readonly page: Page;
  readonly ads?: AdInput[];
}

/** How many plain answers one explained or exact answer is worth. */
const THOROUGH_COST = 32;
const MAX_SMALL_LIST = 64;
const MAX_LONE_BYTES = 2048;

export function readClassify(body: Uint8Array | undefined): ClassifyRequest {
  const request = readBody<ClassifyRequest>(body, CLASSIFY);
  checkAds(request.ads);
  if (request.ads.length > 1 && request.ads.length * (request.top ?? 1) > MAX_CATEGORIES)
    throw new AdtopicError("LIMIT_EXCEEDED", `ads times top may be at most ${MAX_CATEGORIES}`);
  return request;
}

/** The ad of a well-formed request for one ad with the default options, which most requests are. */
export function readLoneAd(body: Uint8Array): AdInput | undefined {
  if (body.length > MAX_LONE_BYTES) return undefined;
  try {
    const request = readClassify(body);
    for (const name in request)
      if (name !== "ads" && !(name === "top" && request.top === 1)) return undefined;
    return request.ads.length === 1 ? request.ads[0] : undefined;
  } catch {
    // The ordinary route says what is wrong.
    return undefined;
  }
}

export function readMatch(body: Uint8Array | undefined): MatchRequest {
  const request = readBody<MatchRequest>(body, MATCH);
  checkAds(request.ads ?? []);
  return request;
}

export function isSmallClassify({ ads, top = 1, explain, exact, alpha }: ClassifyRequest): boolean {
  return ads.length * (explain || exact || alpha ? THOROUGH_COST + top : top) <= MAX_SMALL_CATEGORIES;
}

export function isSmallMatch({ page, ads, exact, top = 1, block = [] }: MatchRequest): boolean {
  return !(ads || exact || isHtml(page) || top > MAX_SMALL_LIST || block.length > MAX_SMALL_LIST);
}

function isHtml(page: unknown): boolean {
  return typeof page === "string" ? /^\s*</.test(page) : "html" in Object(page);
}

function checkAds(ads: readonly AdInput[]): void {
  if (ads.length > MAX_ADS)
    throw new AdtopicError("LIMIT_EXCEEDED", `a request may hold ${MAX_ADS} ads, not ${ads.length}`);
  for (let at = 0; at < ads.length; at++) {
    const ad = ads[at];
    if (typeof ad === "string") continue;
    try {
      textOfAd(ad);
      if (ad.id && typeof ad.id === "object") throw invalid("an ad's id", "a string or a number", ad.id);
    } catch (error) {
      throw locatedAt(`ads[${at}]`, error);
    }
  }
}
