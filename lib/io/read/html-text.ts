import { decodeHTMLStrict } from "entities/decode";

/** A whole tag or comment. A lone `<`, as in "kids <12 eat free", is text. */
const TAG = /<\/?([a-z][a-z\d:]*)(?:\s[^<>]*)?\/?>|<!--[^<>]*-->/gi;
const STYLE_OR_SCRIPT = /<(style|script)\b[^<>]*>[^<]*<\/\1>/gi;
/** These may stand inside a word. */
const INLINE = /^(b|i|u|em|strong)$/i;

/** The text of a description that holds HTML. */
export function htmlToText(html: string): string {
  const text = html
    .replace(STYLE_OR_SCRIPT, " ")
    .replace(TAG, (_, name = "") => (INLINE.test(name) ? "" : " "));
  return decodeHTMLStrict(text);
}
