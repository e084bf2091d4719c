import { invalid } from "../check-options.js";
import { type AdBatch, type AdOptions, readAds } from "../formats/ads.js";
import type { Source } from "../formats/source.js";
import { isSource } from "../formats/source.js";
import type { AdInput } from "./ads.js";

type Items<T> = Iterable<T> | AsyncIterable<T>;

/** Ads, a file's path, or a stream of bytes. */
export type AdSource = Items<AdInput> | AsyncIterable<Uint8Array> | Source;

/** Batches of ads from a file or from bytes, or else the source's own ads, one by one. */
export async function openAdSource(source: AdSource, options: AdOptions): Promise<Items<AdInput | AdBatch>> {
  if (isSource(source)) return readAds(source, options);
  if (Symbol.iterator in Object(source)) return source as Iterable<AdInput>;
  if (!(Symbol.asyncIterator in Object(source)))
    throw invalid("source", "a path, a stream or an iterable of ads", source);

  const iterator = (source as AsyncIterable<AdInput | Uint8Array>)[Symbol.asyncIterator]();
  const first = await iterator.next();
  let isFirst = true;
  const items = {
    [Symbol.asyncIterator]: () => ({
      next() {
        if (!isFirst) return iterator.next();
        isFirst = false;
        return Promise.resolve(first);
      },
      return: iterator.return?.bind(iterator),
    }),
  };
  if (!(first.value instanceof Uint8Array)) return items as AsyncIterable<AdInput>;
  // A file's stream has its path, whose extension tells the format.
  const name = "path" in source && typeof source.path === "string" ? source.path : "the stream";
  return readAds({ name, stream: items as AsyncIterable<Uint8Array> }, options);
}
