// The words of a bid's markup: HTML, VAST or a native response.
import { unescape as percentDecoded } from "node:querystring";
import type * as htmlparser2 from "htmlparser2";
import { requireDependency } from "../../../package-root.js";
import { FIELD_SEPARATOR } from "../../../text/text-batch.js";
import { isObject } from "../../tables/json/records.js";
import { parseTags } from "../html/parse-tags.js";
import { isBoilerplate } from "./boilerplate.js";

/** Each field's pieces, without repeats. */
type Pieces = Record<"title" | "description" | "url" | "sponsor", Set<string>>;

const IS_VAST = /^(?:\s|<[?!](?!--)[^>]*>|<!--(?:(?!-->).)*-->)*<(?:vast|daast)[\s>]/is;
/** No prolog of XML, and no address that matters, is longer. */
const MAX_HEAD = 8192;
/** Markup that was escaped as a part of a URL. */
const IS_ESCAPED = /^(?:%3c|%7b)/i;
/** Markup may hold markup, as VAST does in its companions. Deeper than this it is not read. */
const MAX_NESTING = 2;

const UNSEEN = new Set(["script", "style", "template"]);
const INLINE = new Set(["b", "i", "u", "em", "strong"]);
const SPOKEN_ATTRIBUTES = ["alt", "title", "aria-label"];

const VAST_FIELDS: Record<string, keyof Pieces | undefined> = {
  adtitle: "title",
  description: "description",
  alttext: "description",
  advertiser: "sponsor",
  clickthrough: "url",
  companionclickthrough: "url",
  nonlinearclickthrough: "url",
};
/** In Native 1.2, by a data asset's `type`. Ratings, counts, prices, phones and addresses say nothing of the product. */
const DATA_FIELDS: Record<number, keyof Pieces | undefined> = { 1: "sponsor", 11: "url" };
const UNREAD_DATA = [3, 4, 5, 6, 7, 8, 9];

export function readCreative(markup: unknown): Record<keyof Pieces, string> {
  const pieces: Pieces = { title: new Set(), description: new Set(), url: new Set(), sponsor: new Set() };
  if (typeof markup === "string") readMarkup(markup, pieces, 0);
  else readNative(markup, pieces);
  const { title, description, url, sponsor } = pieces;
  const join = (own: Set<string>): string => [...own].join(" ");
  return { title: join(title), description: join(description), url: join(url), sponsor: join(sponsor) };
}

function add(pieces: Set<string>, text: unknown, isAddress = false): void {
  const plain =
    typeof text === "string" ? text.replaceAll(FIELD_SEPARATOR, " ").replace(/\s+/g, " ").trim() : "";
  if (plain !== "" && (isAddress || !isBoilerplate(plain))) pieces.add(plain);
}

function readMarkup(given: string, pieces: Pieces, depth: number): void {
  if (depth > MAX_NESTING) return;
  const markup = IS_ESCAPED.test(given) ? percentDecoded(given).replaceAll("+", " ") : given.trimStart();
  if (/^\{\s*"/.test(markup)) readNative(parseOrNothing(markup), pieces, depth);
  else if (IS_VAST.test(markup.slice(0, MAX_HEAD))) readVast(markup, pieces, depth);
  else if (/^https?:\/\/\S+\s*$/i.test(markup.slice(0, MAX_HEAD))) addLink(pieces, markup);
  else readHtml(markup, pieces, depth);
}

/** One bid's broken JSON is an ad with no text, and no reason to refuse the others. */
function parseOrNothing(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function readHtml(html: string, pieces: Pieces, depth: number): void {
  let text = "";
  let unseen = 0;
  const endText = (name: string): void => {
    if (INLINE.has(name)) return;
    add(name === "title" ? pieces.title : pieces.description, text);
    text = "";
  };
  parseTags(html, {
    onopentag(name, attributes) {
      endText(name === "title" ? "" : name);
      unseen += +UNSEEN.has(name);
      if (unseen > 0) return;
      for (const key of SPOKEN_ATTRIBUTES) add(pieces.description, attributes[key]);
      if (name === "input" && attributes.type !== "hidden") add(pieces.description, attributes.value);
      if (name === "a" || name === "area") addLink(pieces, attributes.href);
      if (attributes.srcdoc) readMarkup(attributes.srcdoc, pieces, depth + 1);
    },
    ontext(data) {
      if (unseen === 0) text += data;
    },
    onclosetag(name) {
      endText(name);
      unseen -= +UNSEEN.has(name);
    },
    isDone: () => false,
  });
  endText("");
}

/** A link may hold others. A click tracker ends with the landing page's, which tells most, so the last goes first. */
function addLink(pieces: Pieces, href: unknown): void {
  if (typeof href !== "string") return;
  const links = percentDecoded(href.slice(0, MAX_HEAD))
    .trim()
    .split(/(?=https?:\/\/)/i);
  for (const link of links.reverse())
    if (/^(?:[a-z][a-z+-]*:)?\/\//i.test(link))
      add(pieces.url, link.replace(/^\/\//, "").replace(/\s/g, "+"), true);
}

function readVast(xml: string, pieces: Pieces, depth: number): void {
  const { Tokenizer } = requireDependency<typeof htmlparser2>("htmlparser2");
  // The elements that are read hold no others, so the tokenizer is enough, and it takes linear time at any depth.
  let name = "";
  let text = "";
  const append = (start: number, end: number): void => {
    text += xml.slice(start, end);
  };
  const end = (): void => {
    const field = Object.hasOwn(VAST_FIELDS, name) ? VAST_FIELDS[name] : undefined;
    if (name === "htmlresource") readMarkup(text, pieces, depth + 1);
    else if (field === "url") addLink(pieces, text);
    else if (field) add(pieces[field], text);
    [name, text] = ["", ""];
  };
  const skip = (): void => {};
  const tokenizer = new Tokenizer(
    { xmlMode: true },
    {
      onopentagname(start, stop) {
        end();
        name = xml.slice(start, stop).toLowerCase();
      },
      ontext: append,
      oncdata: (start, stop, offset) => append(start, stop - offset),
      ontextentity(codePoint) {
        text += String.fromCodePoint(codePoint);
      },
      onclosetag: end,
      onselfclosingtag: end,
      onend: end,
      onattribdata: skip,
      onattribentity: skip,
      onattribend: skip,
      onattribname: skip,
      oncomment: skip,
      ondeclaration: skip,
      onopentagend: skip,
      onprocessinginstruction: skip,
    },
  );
  tokenizer.write(xml);
  tokenizer.end();
}

/** Before version 1.1 the response was wrapped in `native`. */
function readNative(response: unknown, pieces: Pieces, depth = 0): void {
  const native = isObject(response) && isObject(response.native) ? response.native : response;
  if (!isObject(native)) return;
  addLink(pieces, Object(native.link).url);
  for (const asset of Array.isArray(native.assets) ? native.assets : []) {
    const { title, data, video, link } = Object(asset);
    add(pieces.title, title?.text);
    if (!UNREAD_DATA.includes(data?.type))
      add(pieces[(Number.isInteger(data?.type) && DATA_FIELDS[data.type]) || "description"], data?.value);
    if (typeof video?.vasttag === "string") readMarkup(video.vasttag, pieces, depth + 1);
    addLink(pieces, link?.url);
  }
}
