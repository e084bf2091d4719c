import { sharedArray, sumOf } from "../arrays.js";
import { AdtopicError } from "../errors.js";

/** An ad, a page or a training document. */
export interface Ad {
  /** Returned unchanged with the result. */
  id?: string;
  title?: string;
  description?: string;
  url?: string;
  /** The advertiser's name or domain, or several, as in OpenRTB's `adomain`. */
  advertiser?: string | readonly string[];
  /** The advertised app's bundle or store id, as in OpenRTB. */
  bundle?: string;
}

/** The ASCII unit separator. It parts the title, description, URL and advertiser. A text may have none. */
export const FIELD_SEPARATOR = "\x1f";
/** The URL's place among a text's fields. */
export const URL_FIELD = 2;
/** Parts the names and domains in the advertiser's field, which follows the URL. */
export const ADVERTISER_SEPARATOR = ", ";
/** In that field, it starts an app's bundle. */
export const APP_SCHEME = "app://";

/**
 * Many texts as UTF-8, the form that the hot path reads. Text `i` ends at `ends[i]`, where one line feed
 * stands, and starts one byte after the end of the text before it. Lines of a plain file are thus a batch
 * as they are. A text may hold line feeds of its own.
 */
export interface TextBatch {
  readonly bytes: Uint8Array;
  readonly ends: Uint32Array;
}

export function joinFields({ title = "", description = "", url = "", advertiser = "", bundle }: Ad): string {
  const listed = bundle ? [advertiser, APP_SCHEME + bundle.trim()].flat() : advertiser;
  const names = typeof listed === "string" ? listed : listed.filter(Boolean).join(ADVERTISER_SEPARATOR);
  if (names) return title + FIELD_SEPARATOR + description + FIELD_SEPARATOR + url + FIELD_SEPARATOR + names;
  return description || url ? title + FIELD_SEPARATOR + description + FIELD_SEPARATOR + url : title;
}

export function isBlank(text: string): boolean {
  return text.replaceAll(FIELD_SEPARATOR, "").trim() === "";
}

/** Encodes texts whose fields are already joined. */
export function packTexts(texts: readonly string[]): TextBatch {
  const joined = `${texts.join("\n")}\n`;
  const bytes = Buffer.from(joined);
  const isAscii = bytes.length === joined.length;
  const ends = new Uint32Array(texts.length);
  for (let i = 0, end = -1; i < texts.length; i++) {
    end += 1 + (isAscii ? texts[i].length : Buffer.byteLength(texts[i]));
    ends[i] = end;
  }
  return { bytes, ends };
}

export function textStart({ ends }: TextBatch, index: number): number {
  return index === 0 ? 0 : ends[index - 1] + 1;
}

/** Decodes one text, field separators included. */
export function textAt(batch: TextBatch, index: number): string {
  const start = textStart(batch, index);
  const { buffer, byteOffset } = batch.bytes;
  return Buffer.from(buffer, byteOffset + start, batch.ends[index] - start).toString();
}

/** The chosen texts of one batch, in the order given. */
export function selectTexts(batch: TextBatch, indexes: ArrayLike<number>): TextBatch {
  const ends = new Uint32Array(indexes.length);
  let size = 0;
  for (let i = 0; i < indexes.length; i++) {
    size += batch.ends[indexes[i]] + 1 - textStart(batch, indexes[i]);
    ends[i] = size - 1;
  }
  const bytes = new Uint8Array(size);
  for (let i = 0; i < indexes.length; i++) {
    const text = batch.bytes.subarray(textStart(batch, indexes[i]), batch.ends[indexes[i]] + 1);
    bytes.set(text, ends[i] + 1 - text.length);
  }
  return { bytes, ends };
}

/** The texts from `from` up to `to`, over the same bytes. */
export function sliceTexts(batch: TextBatch, from: number, to: number): TextBatch {
  const start = textStart(batch, from);
  const ends = batch.ends.slice(from, to).map((end) => end - start);
  return { bytes: batch.bytes.subarray(start, start + (ends.at(-1) ?? -1) + 1), ends };
}

/** Joins batches into one, in memory that threads can share. */
export function concatTexts(batches: readonly TextBatch[]): TextBatch {
  const sizeOf = (batch: TextBatch): number => textStart(batch, batch.ends.length);
  const size = sumOf(batches, sizeOf);
  const total = sumOf(batches, (batch) => batch.ends.length);
  if (size >= 2 ** 32) throw new AdtopicError("LIMIT_EXCEEDED", "the texts pass the limit of 4 GiB");
  const bytes = sharedArray(Uint8Array, size);
  const ends = sharedArray(Uint32Array, total);
  let start = 0;
  let count = 0;
  for (const batch of batches) {
    bytes.set(batch.bytes.subarray(0, sizeOf(batch)), start);
    for (const end of batch.ends) ends[count++] = start + end;
    start += sizeOf(batch);
  }
  return { bytes, ends };
}
