// Reads and checks the JSON requests, on whichever thread answers them.
import { type AdInput, textOfAd } from "../api/ads.js";
import type { ClassifyOptions } from "../api/classify-options.js";
import { isHtml, type Page } from "../api/inventory.js";
import { invalid } from "../check-options.js";
import { AdtopicError } from "../errors.js";
import type { MatchOptions } from "../match/match.js";
import { readBody } from "./fields.js";
import { MOST_ADS, MOST_CATEGORIES, MOST_SMALL_CATEGORIES } from "./limits.js";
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
const MOST_SMALL_LIST = 64;

export function readClassify(body: Uint8Array | undefined): ClassifyRequest {
  const request = readBody<ClassifyRequest>(body, CLASSIFY);
  checkAds(request.ads);
  if (request.ads.length > 1 && request.ads.length * (request.top ?? 1) > MOST_CATEGORIES)
    throw new AdtopicError("LIMIT_EXCEEDED", `ads times top may be at most ${MOST_CATEGORIES}`);
  return request;
}

export function readMatch(body: Uint8Array | undefined): MatchRequest {
  const request = readBody<MatchRequest>(body, MATCH);
  checkAds(request.ads ?? []);
  return request;
}

export function isSmallClassify({ ads, top = 1, explain, exact, alpha }: ClassifyRequest): boolean {
  return ads.length * (explain || exact || alpha ? THOROUGH_COST + top : top) <= MOST_SMALL_CATEGORIES;
}

export function isSmallMatch({ page, ads, exact, top = 1, block = [] }: MatchRequest): boolean {
  return !(ads || exact || isHtml(page) || top > MOST_SMALL_LIST || block.length > MOST_SMALL_LIST);
}

function checkAds(ads: readonly AdInput[]): void {
  if (ads.length > MOST_ADS)
    throw new AdtopicError("LIMIT_EXCEEDED", `a request may hold ${MOST_ADS} ads, not ${ads.length}`);
  for (let at = 0; at < ads.length; at++) {
    const ad = ads[at];
    if (typeof ad === "string") continue;
    try {
      textOfAd(ad);
      if (ad.id && typeof ad.id === "object") throw invalid("an ad's id", "a string or a number", ad.id);
    } catch (error) {
      throw error instanceof AdtopicError
        ? new AdtopicError(error.code, `ads[${at}]: ${error.message}`)
        : error;
    }
  }
}
