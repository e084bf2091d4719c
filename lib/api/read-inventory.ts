import { type AdInput, isBatch, packAds } from "../io/read/ad-objects.js";
import type { AdSource } from "../io/read/ad-source.js";
import type { AdBatch, AdOptions } from "../io/read/ads.js";
import { type AdWords, indexWords } from "../match/ad-index.js";
import { concatTexts, packTexts, type TextBatch } from "../text/text-batch.js";

const CHUNK = 4096;

/** Reads ads and indexes their words. */
export async function readInventory(source: AdSource, options: AdOptions = {}): Promise<AdWords> {
  const texts: TextBatch[] = [];
  const ids: TextBatch[] = [];
  const add = (batch: AdBatch): void => {
    texts.push(batch.texts);
    ids.push(packTexts(Array.from(batch.texts.ends, (_, ad) => batch.ids?.[ad] ?? "")));
  };
  const loose: AdInput[] = [];
  const { openAdSource } = await import("../io/read/ad-source.js");
  for await (const item of await openAdSource(source, options)) {
    if (isBatch(item)) add(item);
    else if (loose.push(item) === CHUNK) add(packAds(loose.splice(0)));
  }
  add(packAds(loose.splice(0)));
  return indexWords(concatTexts(texts), concatTexts(ids));
}
