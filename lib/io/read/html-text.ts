import type * as Entities from "entities/decode";
import { requireDependency } from "../../package-root.js";

/** A whole tag or comment. A lone `<`, as in "kids <12 eat free", is text. */
const TAG = /<\/?([a-z][a-z\d:]*)(?:\s[^<>]*)?\/?>|<!--[^<>]*-->/gi;
const STYLE_OR_SCRIPT = /<(style|script)\b[^<>]*>[^<]*<\/\1>/gi;

/** Loaded at the first entity, since most files have none. */
let entities: typeof Entities | undefined;

/** The text of some HTML. A tag becomes a space, unless `inline` names it as one that may stand in a word. */
export function htmlToText(html: string, inline = /^(b|i|u|em|strong)$/i): string {
  const text = html.includes("<")
    ? html.replace(STYLE_OR_SCRIPT, " ").replace(TAG, (_, name = "") => (inline.test(name) ? "" : " "))
    : html;
  return decodeEntities(text);
}

export function decodeEntities(text: string): string {
  if (!text.includes(";") || !/&[#\w]+;/.test(text)) return text;
  entities ??= requireDependency<typeof Entities>("entities/decode");
  return entities.decodeHTMLStrict(text);
}
