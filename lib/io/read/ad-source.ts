import { Readable } from "node:stream";
import { invalid } from "../../check-options.js";
import { prepend } from "../bytes/iterators.js";
import { isSource, type Source } from "../bytes/source.js";
import { ADS_PER_BATCH, type AdInput, isBatch, listAds, packAds, packInBatches } from "./ad-objects.js";
import { type AdBatch, type AdOptions, readAds } from "./ads.js";
import type { BidResponse } from "./openrtb/bids.js";

type Items<T> = Iterable<T> | AsyncIterable<T>;

/** Ads, a file's path, or a stream of bytes. */
export type AdSource = Items<AdInput | BidResponse> | AsyncIterable<Uint8Array> | Source;

/** How to read a source that is a file or a stream of bytes. */
export type AdSourceOptions = Omit<AdOptions, "keepColumns" | "flag" | "prefersKeywords">;

/** The ads of any source, in batches. */
export async function* readAdBatches(source: AdSource, options: AdOptions): AsyncGenerator<AdBatch> {
  if (Array.isArray(source)) return yield* packInBatches(source);
  const ads: AdInput[] = [];
  let packed = 0;
  for await (const item of await openAdSource(source, options)) {
    if (isBatch(item)) yield item;
    else if (ads.push(item) === ADS_PER_BATCH) yield packAds(ads.splice(0), ADS_PER_BATCH * packed++);
  }
  if (ads.length > 0) yield packAds(ads, ADS_PER_BATCH * packed);
}

/** Batches of ads from a file or from bytes, or else the source's own ads, one by one. */
export async function openAdSource(source: AdSource, options: AdOptions): Promise<Items<AdInput | AdBatch>> {
  if (isSource(source)) return readAds(source, options);
  if (Symbol.iterator in Object(source)) return withBids(source as Iterable<AdInput>);
  if (!(Symbol.asyncIterator in Object(source)))
    throw invalid("source", "a path, a stream or an iterable of ads", source);

  // The strings of a stream with an encoding are pieces of a file, not ads.
  if (source instanceof Readable && source.readableEncoding && !source.readableObjectMode) {
    const encoding = source.readableEncoding;
    return readAds(
      { name: nameOf(source), stream: source.map((text) => Buffer.from(text, encoding)) },
      options,
    );
  }

  const iterator = (source as AsyncIterable<AdInput | Uint8Array>)[Symbol.asyncIterator]();
  const first = await iterator.next();
  if (first.done) return [];
  const items = prepend([first.value], iterator);
  if (!(first.value instanceof Uint8Array)) return withBidsAsync(items as AsyncIterable<AdInput>);
  return readAds({ name: nameOf(source), stream: items as AsyncIterable<Uint8Array> }, options);
}

function* withBids(items: Iterable<AdInput>): Generator<AdInput> {
  for (const item of items) yield* listAds([item]);
}

async function* withBidsAsync(items: AsyncIterable<AdInput>): AsyncGenerator<AdInput> {
  for await (const item of items) for (const ad of listAds([item])) yield ad;
}

/** A file's stream has its path, whose extension tells the format. */
function nameOf(stream: object): string {
  return "path" in stream && typeof stream.path === "string" ? stream.path : "the stream";
}
