import { checkNames, invalid, requiredText } from "../check-options.js";
import { type AdInput, textOfAd } from "../io/read/ad-objects.js";
import { type AdSource, type AdSourceOptions, readAdBatches } from "../io/read/ad-source.js";
import { visibleText, visibleTexts } from "../io/read/ads/markup.js";
import { readHtml } from "../io/read/html-page.js";
import { type AdIndex, type AdWords, indexTopics, indexWords } from "../match/ad-index.js";
import { type MatchOptions, type MatchResult, resolveMatchOptions } from "../match/match.js";
import { Matcher } from "../match/matcher.js";
import type { LoadedModel } from "../model/loaded-model.js";
import { concatTexts, packTexts, type TextBatch } from "../text/text-batch.js";
import * as names from "./option-names.js";

/** Text, fields as an ad has them, or HTML. A string that starts with a tag is HTML. A URL is never fetched. */
export type Page = AdInput | { readonly html: string };

/** An inventory's index in shared memory, to post to another thread. Its fields are no part of the API. */
export interface SharedInventory {
  readonly index: AdIndex;
  /** Of the model file that classified the ads. */
  readonly checksum: number;
}

const STARTS_AS_HTML = /^\s*<(?:!|\?xml|[a-z][a-z\d-]*[\s/>])/i;

/** Ads that are ready to be ranked for pages. It works for as long as its model is open. */
export class Inventory {
  /** How many ads it holds. */
  readonly size: number;
  readonly #model: LoadedModel;
  readonly #index: AdIndex;
  readonly #matcher: Matcher;

  /** @internal Users call `model.indexAds`. */
  constructor(model: LoadedModel, index: AdIndex) {
    this.size = index.predictions.length;
    this.#model = model;
    this.#index = index;
    this.#matcher = new Matcher(index, model.classifier, model.screener);
  }

  match(page: Page, options: MatchOptions = {}): MatchResult {
    this.#model.checkOpen();
    const settings = resolveMatchOptions(checkNames(options, names.MATCH));
    return this.#matcher.match(visibleText(textOfPage(page), this.#model.analyzer), settings);
  }

  /** For `indexAds` on any thread, which classifies the ads again if its model differs. It outlasts this model. */
  share(): SharedInventory {
    return { index: this.#index, checksum: this.#model.header.checksum };
  }
}

export async function indexAds(
  model: LoadedModel,
  source: AdSource | SharedInventory,
  options: AdSourceOptions,
): Promise<Inventory> {
  const shared = "checksum" in Object(source) ? (source as SharedInventory) : undefined;
  if (shared?.checksum === model.header.checksum) return new Inventory(model, shared.index);
  const words = shared?.index ?? (await readWords(model, source as AdSource, options));
  return new Inventory(model, indexTopics(words, model.classifier));
}

async function readWords(
  { analyzer }: LoadedModel,
  source: AdSource,
  options: AdSourceOptions,
): Promise<AdWords> {
  const texts: TextBatch[] = [];
  const ids: TextBatch[] = [];
  for await (const batch of readAdBatches(source, options)) {
    texts.push(visibleTexts(batch.texts, analyzer));
    ids.push(packTexts(Array.from(batch.texts.ends, (_, ad) => batch.ids?.[ad] ?? "")));
  }
  return indexWords(concatTexts(texts), concatTexts(ids));
}

function isHtml(page: unknown): boolean {
  return typeof page === "string" ? STARTS_AS_HTML.test(page) : "html" in Object(page);
}

function textOfPage(page: Page): string {
  if (isHtml(page)) {
    return textOfAd(
      readHtml(typeof page === "string" ? page : requiredText("html", (page as { html: unknown }).html)),
    );
  }
  if (typeof page === "string" || "title" in Object(page) || "description" in Object(page))
    return textOfAd(page as AdInput);
  throw invalid("page", "a string, or an object with html, or with a title or description", page);
}
