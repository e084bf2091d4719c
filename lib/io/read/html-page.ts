import type * as readability from "@mozilla/readability";
import type * as linkedom from "linkedom";
import { requireDependency } from "../../package-root.js";
import type { Ad } from "../../text/text-batch.js";
import { limitError } from "../bytes/limits.js";
import { parseTags } from "./html/parse-tags.js";
import { htmlToText } from "./html-text.js";

export const MAX_HTML_CHARACTERS = 2 ** 24;
/** Elements past these limits are read as their text, which bounds Readability's work. */
const MAX_DEPTH = 40;
const MAX_ELEMENTS = 10_000;
/** Reading stops after this much text: room for the largest menu, and for all that matching uses. */
const MAX_TEXT = 200_000;
const MAX_ATTRIBUTE_LENGTH = 500;

const INVISIBLE = /^(script|style|noscript|template|svg|iframe|select|title)$/;
/** Pages omit, repeat and misplace these tags, so they are skipped and `parsePage` supplies its own. */
const DOCUMENT_STRUCTURE = /^(html|head|body)$/;
const INLINE = /^(a|b|i|u|em|strong|span|mark|small|abbr|font|wbr)$/i;
/** What Readability scores an element by. */
const ATTRIBUTES = ["class", "id", "role", "hidden", "style", "aria-hidden", "aria-modal", "href"];

type PageElement = ReturnType<typeof linkedom.parseHTML>["document"]["body"];

/** A page's title and main text, without its menus, footers and sidebars. Nothing is fetched or run. */
export function readHtml(html: string): Ad {
  if (html.length > MAX_HTML_CHARACTERS)
    throw limitError(`a page has over ${MAX_HTML_CHARACTERS} characters of HTML`);
  const { Readability } = requireDependency<typeof readability>("@mozilla/readability");
  const { title, summary, document } = parsePage(html);
  const main = new Readability(document, { charThreshold: 140 }).parse()?.content ?? document.body.innerHTML;
  const text = `${summary} ${htmlToText(main, INLINE)}`;
  return { title: collapseSpaces(title).trim(), description: collapseSpaces(text).trim() };
}

function collapseSpaces(text: string): string {
  return text.replace(/\s+/g, " ");
}

/** A page's title, its meta description, and a DOM of its visible part. linkedom's own parser has no limits. */
function parsePage(html: string) {
  const { parseHTML } = requireDependency<typeof linkedom>("linkedom");
  const { document } = parseHTML("<html><head></head><body></body></html>");
  const page = { title: "", summary: "", document };
  /** For each open element, the node that receives its content. */
  const parents = [document.body];
  let invisible: { name: string; depth: number } | undefined;
  let elements = 0;
  let room = MAX_TEXT;
  /** Extends the last text node, so that there are never many more nodes than elements. */
  const appendText = (text: string) => {
    const parent = parents[parents.length - 1];
    if (parent.lastChild?.nodeName === "#text") parent.lastChild.textContent += text;
    else parent.append(text);
  };
  parseTags(html, {
    onopentag(name, attributes) {
      const depth = parents.length;
      if (name === "meta" && /^(og:)?description$/i.test(attributes.name ?? attributes.property))
        page.summary ||= attributes.content ?? "";
      if (INVISIBLE.test(name)) invisible ??= { name, depth };
      let node = parents[depth - 1];
      if (!invisible && !DOCUMENT_STRUCTURE.test(name) && depth <= MAX_DEPTH && elements++ < MAX_ELEMENTS) {
        // `htmlToText` knows only plain tag names, and attributes without angle brackets.
        node = node.appendChild(document.createElement(/^[a-z][a-z\d]*$/.test(name) ? name : "custom"));
        for (const key of ATTRIBUTES.filter((key) => key in attributes))
          node.setAttribute(key, attributes[key].slice(0, MAX_ATTRIBUTE_LENGTH).replace(/[<>]/g, ""));
      } else if (!INLINE.test(name)) appendText(" ");
      parents.push(node);
    },
    ontext(text) {
      if (invisible && invisible.name !== "title") return;
      const kept = collapseSpaces(text).slice(0, room);
      if (invisible) page.title += kept;
      else appendText(kept);
      room -= kept.length;
    },
    onclosetag(name, isImplied) {
      const node = parents.pop() as PageElement;
      const hadNoNode = node === parents.at(-1);
      if (hadNoNode && !INLINE.test(name)) appendText(" ");
      if (!hadNoNode && isImplied && !INLINE.test(name)) unnest(node);
      if (invisible?.depth === parents.length) invisible = undefined;
    },
    isDone: () => room === 0,
  });
  return page;
}

/**
 * Makes an unclosed block, and what follows it, the sibling of the like block that it lies in. A run of unclosed
 * `<div>`s would else be a chain, of which Readability keeps only the end.
 */
function unnest(block: PageElement): void {
  let outer = block.parentElement;
  while (outer && INLINE.test(outer.localName)) outer = outer.parentElement;
  if (outer?.localName !== block.localName || !ATTRIBUTES.every((key) => isAlike(key, block, outer))) return;
  const moved = [];
  for (let node: PageElement["nextSibling"] = block; node; node = node.nextSibling) moved.push(node);
  outer.after(...moved);
}

/** Ids differ even between the items of one list. */
function isAlike(attribute: string, left: PageElement, right: PageElement): boolean {
  return attribute === "id"
    ? left.hasAttribute("id") === right.hasAttribute("id")
    : left.getAttribute(attribute) === right.getAttribute(attribute);
}
