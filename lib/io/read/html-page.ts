import type * as readability from "@mozilla/readability";
import type * as htmlparser2 from "htmlparser2";
import { AdtopicError } from "../../errors.js";
import { requireDependency } from "../../package-root.js";
import type { Ad } from "../../text/text-batch.js";
import { htmlToText } from "./html-text.js";

export const MAX_HTML_CHARACTERS = 2 ** 24;
/** Elements past these limits are read as their text, which bounds Readability's work. */
const MAX_DEPTH = 40;
const MAX_ELEMENTS = 10_000;
/** Reading stops after this much text: room for the largest menu, and for all that matching uses. */
const ENOUGH_TEXT = 200_000;
const LONGEST_ATTRIBUTE = 500;
/** The parser's time grows with the square of the depth. Browsers stop nesting at 512. */
const MAX_OPEN_ELEMENTS = 1024;

const UNSEEN = new Set(["script", "style", "noscript", "template", "svg", "iframe", "select", "title"]);
/** Pages leave these out, repeat them and misplace them, so we write our own. */
const FRAME = new Set(["html", "head", "body"]);
/** These may stand inside a word. */
const INLINE = new Set(["a", "b", "i", "u", "em", "strong", "span", "mark", "small", "abbr", "font", "wbr"]);
/** What Readability judges an element by. */
const ATTRIBUTES = ["class", "id", "role", "hidden", "style", "aria-hidden", "aria-modal", "href"];

type XhtmlParser = new () => {
  parse(xhtml: string): ConstructorParameters<typeof readability.Readability>[0];
};

/** A page's title and main text, without its menus, footers and sidebars. Nothing is fetched or run. */
export function readHtml(html: string): Ad {
  if (html.length > MAX_HTML_CHARACTERS)
    throw new AdtopicError("LIMIT_EXCEEDED", `a page has over ${MAX_HTML_CHARACTERS} characters of HTML`);
  const { Readability } = requireDependency<typeof readability>("@mozilla/readability");
  // Readability's own small DOM, as in Firefox. It is much quicker than a whole one, but reads only XHTML.
  const Dom = requireDependency<XhtmlParser>("@mozilla/readability/JSDOMParser.js");

  const { title, summary, body } = tidy(html);
  const document = new Dom().parse(`<html><head></head><body>${body}</body></html>`);
  const main = new Readability(document, { serializer: () => "", charThreshold: 140 }).parse()?.textContent;
  const text = `${summary}\n${main?.trim() || htmlToText(body)}`;
  return { title: squeeze(title), description: squeeze(text) };
}

function squeeze(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}

/** The page's title, its description of itself, and what a reader sees of it as XHTML. */
function tidy(html: string): { title: string; summary: string; body: string } {
  const { Parser } = requireDependency<typeof htmlparser2>("htmlparser2");
  const page = { title: "", summary: "", body: "" };
  /** The end tag that each open element is owed. */
  const open: string[] = [];
  let unseen: { name: string; depth: number } | undefined;
  let elements = 0;
  let room = ENOUGH_TEXT;
  const parser = new Parser({
    onopentag(name, attributes) {
      if (open.length === MAX_OPEN_ELEMENTS)
        throw new AdtopicError("LIMIT_EXCEEDED", `a page nests over ${MAX_OPEN_ELEMENTS} elements deep`);
      if (name === "meta" && /^(og:)?description$/i.test(attributes.name ?? attributes.property))
        page.summary ||= attributes.content ?? "";
      if (!unseen && UNSEEN.has(name)) unseen = { name, depth: open.length };
      const gap = INLINE.has(name) ? "" : " ";
      const isKept =
        !unseen &&
        !FRAME.has(name) &&
        /^[a-z][a-z\d-]*$/.test(name) &&
        open.length < MAX_DEPTH &&
        elements++ < MAX_ELEMENTS;
      const kept = ATTRIBUTES.filter((key) => key in attributes).map(
        (key) => ` ${key}="${escaped(attributes[key].slice(0, LONGEST_ATTRIBUTE))}"`,
      );
      page.body += isKept ? `${gap}<${name}${kept.join("")}>${gap}` : gap;
      open.push(isKept ? `${gap}</${name}>` : gap);
    },
    ontext(text) {
      if (unseen && unseen.name !== "title") return;
      const kept = text.replace(/\s+/g, " ").slice(0, room);
      if (unseen) page.title += kept;
      else page.body += escaped(kept);
      room -= kept.length;
      if (room === 0) parser.pause();
    },
    onclosetag() {
      page.body += open.pop() ?? "";
      if (unseen?.depth === open.length) unseen = undefined;
    },
  });
  parser.end(html);
  page.body += open.reverse().join("");
  return page;
}
