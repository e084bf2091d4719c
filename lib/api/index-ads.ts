import type { AdSource } from "../io/read/ad-source.js";
import type { AdOptions } from "../io/read/ads.js";
import { indexTopics } from "../match/ad-index.js";
import type { LoadedModel } from "../model/loaded-model.js";
import { Inventory } from "./inventory.js";
import { readInventory } from "./read-inventory.js";

export async function indexAds(
  model: LoadedModel,
  source: AdSource,
  options?: AdOptions,
): Promise<Inventory> {
  return new Inventory(model, indexTopics(await readInventory(source, options), model.classifier));
}
