import { ANALYZERS } from "../../text/analyzer.js";
import { FIELD_SEPARATOR, textAt } from "../../text/text-batch.js";
import type { Source } from "../bytes/source.js";
import { visibleText } from "./ads/markup.js";
import { stripMatchType } from "./ads/row-text.js";
import { type AdOptions, readAds } from "./ads.js";

const MAX_PER_BATCH = 256;

/** Streams the keywords of a list or a report, one for each row. */
export async function* readKeywords(source: Source, options: AdOptions): AsyncGenerator<string[]> {
  for await (const { texts } of readAds(source, { ...options, prefersKeywords: true })) {
    const keywords = Array.from(texts.ends, (_, row) =>
      visibleText(stripMatchType(textAt(texts, row)), ANALYZERS.standard)
        .replaceAll(FIELD_SEPARATOR, " ")
        .replaceAll("\n", " ")
        .trim(),
    );
    for (let from = 0; from < keywords.length; from += MAX_PER_BATCH)
      yield keywords.slice(from, from + MAX_PER_BATCH);
  }
}
