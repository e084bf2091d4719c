import { invalid, requiredText } from "../check-options.js";
import { type AdInput, textOfAd } from "../io/read/ad-objects.js";
import { readHtml } from "../io/read/html-page.js";
import type { AdIndex } from "../match/ad-index.js";
import { type MatchOptions, type MatchResult, resolveMatchOptions } from "../match/match.js";
import { Matcher } from "../match/matcher.js";
import type { LoadedModel } from "../model/loaded-model.js";

/** Text, fields as an ad has them, or HTML. A string that starts with a tag is HTML. A URL is never fetched. */
export type Page = AdInput | { readonly html: string };

const STARTS_AS_HTML = /^\s*<(?:!|\?xml|[a-z][a-z\d-]*[\s/>])/i;

/** Ads that are ready to be ranked for pages. It works for as long as its model is open. */
export class Inventory {
  /** How many ads it holds. */
  readonly size: number;
  readonly #model: LoadedModel;
  readonly #matcher: Matcher;

  /** @internal Users call `model.indexAds`. */
  constructor(model: LoadedModel, index: AdIndex) {
    this.size = index.answers.length;
    this.#model = model;
    this.#matcher = new Matcher(index, model.classifier);
  }

  match(page: Page, options: MatchOptions = {}): MatchResult {
    this.#model.checkOpen();
    const settings = resolveMatchOptions(options);
    return this.#matcher.match(textOfPage(page), settings);
  }
}

export function isHtml(page: unknown): boolean {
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
