// What a reader of an ad sees of its text. Every text passes through here on its way to a model.

import { asBuffer } from "../../../arrays.js";
import type { Analyzer } from "../../../text/analyzer.js";
import { FIELD_SEPARATOR, type TextBatch, textAt, textStart, URL_FIELD } from "../../../text/text-batch.js";
import { htmlToText } from "../html-text.js";

/** What a platform fills in when it shows an ad: `{KeyWord:Hotels}`, `{=Feed.price}`, `{COUNTDOWN(…)}`. */
const PLACEHOLDER =
  /\{\s*(?:=|(?:keyword|customizer|location|countdown|global_countdown|if|param\d|(?:un|)(?:escaped|)lpurl)\b)(?:[^{}:(]|\([^{}()]*\)){0,500}(?::([^{}]*))?\}/gi;
/** Meta's catalogue ads have `{{product.name}}`. */
const TEMPLATE_FIELD = /\{\{\s*\w+\.[^{}]*\}\}/g;

/** A start of markup, or of a URL's query or fragment. `findMarkup` does the same test on bytes. */
const MARKUP_START = /[<{&?#][!-\uffff]/;
const MARKUP_BYTES = Buffer.from("<{&?#");
const SPACE = 0x20;

/** `&name=` starts a query too, as tags are often appended to an address that has no `?`. */
const QUERY = /(?:[?#]|&(?=[\w.%-]{1,64}=))\S*/g;
/** The part of a word before its query, if that is surely an address. */
const ADDRESS = /:\/\/|^\W*www\.|\w\.[a-z]{2,}\//i;
const MAX_ADDRESS = 2048;
const PARAMETER = /^[?#][\w.%[\]-]+=|^&utm_/;

/** The analyzer of the published methods reads a text as it is written, whole URLs included. */
type TextRules = Pick<Analyzer, "isUnfiltered">;

/** A text without HTML, with each placeholder's default text, and with no query or fragment in its URLs. */
export function visibleText(text: string, { isUnfiltered }: TextRules): string {
  if (isUnfiltered || !MARKUP_START.test(text)) return text;
  const fields = text.split(FIELD_SEPARATOR).map((field, place) => {
    const filled = field.includes("{")
      ? field.replace(TEMPLATE_FIELD, " ").replace(PLACEHOLDER, "$1")
      : field;
    return (place === URL_FIELD ? urlsWithoutQueries : withoutQueries)(htmlToText(filled));
  });
  return fields.join(FIELD_SEPARATOR);
}

/** In running text, "?" and "#" are mostly punctuation. */
function withoutQueries(text: string): string {
  return text.replace(QUERY, (query, at: number) => {
    let start = at;
    while (text.charCodeAt(start - 1) > SPACE && at - start < MAX_ADDRESS) start--;
    return PARAMETER.test(query) || ADDRESS.test(text.slice(start, at)) ? "" : query;
  });
}

/** Here a query may hold spaces, so it runs on to the next address. */
function urlsWithoutQueries(field: string): string {
  let isInQuery = false;
  return field.replace(/\S+/g, (word) => {
    const address = word.replace(QUERY, "");
    if (isInQuery && !ADDRESS.test(address)) return "";
    isInQuery = address !== word;
    return address;
  });
}

/** `visibleText` of each text. Only those that may hold markup are decoded, and the batch is never changed. */
export function visibleTexts(batch: TextBatch, rules: TextRules): TextBatch {
  if (rules.isUnfiltered) return batch;
  const pieces: Uint8Array[] = [];
  const growths = new Int32Array(batch.ends.length);
  let copied = 0;
  for (const index of findMarkup(batch)) {
    const text = textAt(batch, index);
    const visible = visibleText(text, rules);
    if (visible === text) continue;
    const [start, bytes] = [textStart(batch, index), Buffer.from(visible)];
    pieces.push(batch.bytes.subarray(copied, start), bytes);
    copied = batch.ends[index];
    growths[index] = bytes.length - (copied - start);
  }
  if (pieces.length === 0) return batch;
  pieces.push(batch.bytes.subarray(copied, textStart(batch, batch.ends.length)));
  return { bytes: Buffer.concat(pieces), ends: movedEnds(batch.ends, growths) };
}

function movedEnds(ends: Uint32Array, growths: Int32Array): Uint32Array {
  const moved = new Uint32Array(ends.length);
  for (let index = 0, growth = 0; index < ends.length; index++) {
    growth += growths[index];
    moved[index] = ends[index] + growth;
  }
  return moved;
}

/** The texts that may match `MARKUP_START`, in order. `indexOf` is `memchr`, so five passes cost less than one loop. */
function findMarkup(batch: TextBatch): Uint32Array {
  const { ends } = batch;
  const bytes = asBuffer(batch.bytes).subarray(0, textStart(batch, ends.length));
  const found = new Set<number>();
  for (const byte of MARKUP_BYTES) {
    for (let at = bytes.indexOf(byte), index = 0; at >= 0; at = bytes.indexOf(byte, at + 1)) {
      if (bytes[at + 1] <= SPACE) continue;
      while (ends[index] < at) index++;
      found.add(index);
      at = ends[index];
    }
  }
  return Uint32Array.from(found).sort();
}
