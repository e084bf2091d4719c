import type { AdOptions } from "../formats/ads.js";
import { indexTopics } from "../match/ad-index.js";
import type { AdSource } from "./ad-source.js";
import { Inventory } from "./inventory.js";
import type { LoadedModel } from "./loaded-model.js";
import { readInventory } from "./read-inventory.js";

export async function indexAds(
  model: LoadedModel,
  source: AdSource,
  options?: AdOptions,
): Promise<Inventory> {
  return new Inventory(model, indexTopics(await readInventory(source, options), model.classifier));
}
