// What the event loop and the worker thread have in common.

import type * as api from "../index.js";
import { AdtopicError } from "../index.js";

export type ClassifyRequest = api.ClassifyOptions & {
  readonly ads: api.AdInput[];
  readonly thorough?: boolean;
};
export type ScreenRequest = api.ScreenOptions & Pick<ClassifyRequest, "ads" | "thorough">;
export type MatchRequest = api.MatchOptions & { readonly page: api.Page; readonly ads?: api.AdInput[] };
/** A response's JSON, and how many ads were classified for it. */
export type Output = { readonly json: string | Uint8Array; readonly ads?: number };
/** One thread's view of a model, and of the inventory as that model classifies it. */
export type Service = { readonly model: api.Model; readonly inventory?: api.Inventory };

export async function openService(model: api.Model, inventory?: api.SharedInventory): Promise<Service> {
  // The first call allocates scratch space, which no request should wait for.
  model.classify("");
  return { model, inventory: inventory && (await model.indexAds(inventory)) };
}

export function classifyAds(model: api.Model, { ads, thorough: _, ...options }: ClassifyRequest): Output {
  return { json: `{"results":${model.classifyBatchJson(ads, options)}}`, ads: ads.length };
}

export function screenAds(model: api.Model, { ads, thorough: _, ...options }: ScreenRequest): Output {
  return { json: JSON.stringify({ results: model.screen(ads, options) }), ads: ads.length };
}

export function matchPage(
  inventory: api.Inventory | undefined,
  { page, ads: _, ...options }: MatchRequest,
): Output {
  if (inventory) return { json: JSON.stringify(inventory.match(page, options)) };
  throw new AdtopicError("BAD_INPUT", "there are no ads: send them as ads, or start the server with --ads");
}
