import { Readable } from "node:stream";
import { invalid } from "../../check-options.js";
import type { Source } from "../bytes/source.js";
import { isSource } from "../bytes/source.js";
import type { AdInput } from "./ad-objects.js";
import { type AdBatch, type AdOptions, readAds } from "./ads.js";

type Items<T> = Iterable<T> | AsyncIterable<T>;

/** Ads, a file's path, or a stream of bytes. */
export type AdSource = Items<AdInput> | AsyncIterable<Uint8Array> | Source;

/** Batches of ads from a file or from bytes, or else the source's own ads, one by one. */
export async function openAdSource(source: AdSource, options: AdOptions): Promise<Items<AdInput | AdBatch>> {
  if (isSource(source)) return readAds(source, options);
  if (Symbol.iterator in Object(source)) return source as Iterable<AdInput>;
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
  return readAds({ name: nameOf(source), stream: items as AsyncIterable<Uint8Array> }, options);
}

/** A file's stream has its path, whose extension tells the format. */
function nameOf(stream: object): string {
  return "path" in stream && typeof stream.path === "string" ? stream.path : "the stream";
}
