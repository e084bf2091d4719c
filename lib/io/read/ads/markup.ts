// What a reader of an ad sees of its text. Every text passes through here once, on its way to a model.
import { asBuffer } from "../../../arrays.js";
import type { Analyzer } from "../../../text/analyzer.js";
import { FIELD_SEPARATOR, type TextBatch, textAt, textStart } from "../../../text/text-batch.js";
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

const URL_FIELD = 2;
/** `&name=` starts a query too, as tags are often appended to an address that has no `?`. */
const QUERY_START = /[?#]|&(?=[\w.%-]{1,64}=)/;
/** The part of a word before its query, if that is surely an address. */
const ADDRESS = /:\/\/|^\W*www\.|\w\.[a-z]{2,}\//i;
const PARAMETER = /^[?#][\w.%[\]-]+=|^&utm_/;

/** The analyzer of the published methods reads a text as it is written, whole URLs included. */
type TextRules = Pick<Analyzer, "isUnfiltered">;

/** A text without HTML, with each placeholder's default text, and with no query or fragment in its URLs. */
export function visibleText(text: string, { isUnfiltered }: TextRules): string {
  if (isUnfiltered || !MARKUP_START.test(text)) return text;
  const fields = text.split(FIELD_SEPARATOR).map((field, place) => {
    const shown = htmlToText(field.replace(TEMPLATE_FIELD, " ").replace(PLACEHOLDER, "$1"));
    return withoutQueries(shown, place === URL_FIELD);
  });
  return fields.join(FIELD_SEPARATOR);
}

/** In the URL field a query may hold spaces, so it runs on to the next address. */
function withoutQueries(field: string, isUrl: boolean): string {
  if (!QUERY_START.test(field)) return field;
  let isInQuery = false;
  return field.replace(/\S+/g, (word) => {
    const at = word.search(QUERY_START);
    const before = at < 0 ? word : word.slice(0, at);
    const isAddress = ADDRESS.test(before);
    if (isInQuery && !isAddress) return "";
    isInQuery = isUrl && at >= 0;
    return isUrl || isAddress || PARAMETER.test(word.slice(before.length)) ? before : word;
  });
}

/** `visibleText` of each text. Only those that may hold markup are decoded, and the batch is never changed. */
export function visibleTexts(batch: TextBatch, rules: TextRules): TextBatch {
  if (rules.isUnfiltered) return batch;
  const pieces: Uint8Array[] = [];
  const ends = batch.ends.slice();
  let copied = 0;
  let growth = 0;
  const hasMarkup = findMarkup(batch);
  for (let index = 0; index < ends.length; index++) {
    const text = hasMarkup[index] ? textAt(batch, index) : "";
    const visible = text && visibleText(text, rules);
    if (visible !== text) {
      const [start, bytes] = [textStart(batch, index), Buffer.from(visible)];
      pieces.push(batch.bytes.subarray(copied, start), bytes);
      copied = batch.ends[index];
      growth += bytes.length - (copied - start);
    }
    ends[index] += growth;
  }
  if (pieces.length === 0) return batch;
  return {
    bytes: Buffer.concat([...pieces, batch.bytes.subarray(copied, textStart(batch, ends.length))]),
    ends,
  };
}

/** 1 for each text that matches `MARKUP_START`. `indexOf` is `memchr`, so five passes cost less than one loop. */
function findMarkup(batch: TextBatch): Uint8Array {
  const { ends } = batch;
  const bytes = asBuffer(batch.bytes).subarray(0, textStart(batch, ends.length));
  const found = new Uint8Array(ends.length);
  for (const byte of MARKUP_BYTES) {
    for (let at = bytes.indexOf(byte), index = 0; at >= 0; at = bytes.indexOf(byte, at + 1)) {
      if (bytes[at + 1] <= SPACE) continue;
      while (ends[index] < at) index++;
      found[index] = 1;
      at = ends[index];
    }
  }
  return found;
}
