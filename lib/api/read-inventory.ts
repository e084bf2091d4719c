import type { AdOptions } from "../formats/ads.js";
import { type AdWords, indexWords } from "../match/ad-index.js";
import { concatTexts, packTexts, type TextBatch } from "../text/text-batch.js";
import type { AdSource } from "./ad-source.js";
import { type AdInput, idOfAd, textOfAd } from "./ads.js";

const CHUNK = 4096;

/** Reads ads and indexes their words. */
export async function readInventory(source: AdSource, options: AdOptions = {}): Promise<AdWords> {
  const texts: TextBatch[] = [];
  const ids: TextBatch[] = [];
  const add = (batch: TextBatch, own: readonly (string | undefined)[] = []): void => {
    texts.push(batch);
    ids.push(packTexts(Array.from(batch.ends, (_, ad) => own[ad] ?? "")));
  };
  let loose: AdInput[] = [];
  const addLoose = (): void => {
    add(packTexts(loose.map(textOfAd)), loose.map(idOfAd));
    loose = [];
  };
  const { openAdSource } = await import("./ad-source.js");
  for await (const item of await openAdSource(source, options)) {
    if (typeof item === "object" && item !== null && "texts" in item) add(item.texts, item.ids);
    else if (loose.push(item) === CHUNK) addLoose();
  }
  addLoose();
  return indexWords(concatTexts(texts), concatTexts(ids));
}
