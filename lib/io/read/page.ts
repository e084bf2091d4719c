import { AdtopicError } from "../../errors.js";
import { toUtf8 } from "../bytes/encoding.js";
import type { ReadOptions } from "../bytes/input.js";
import { readBytes, type Source, sourceName } from "../bytes/source.js";
import { MAX_HTML_CHARACTERS } from "./html-page.js";

/** A page's whole text, marked as HTML if its name says so. */
export async function readPage(source: Source, options: ReadOptions): Promise<string | { html: string }> {
  const name = sourceName(source);
  const notice = (message: string) => options.onNotice?.(`${name}: ${message}`);
  let text = "";
  for await (const chunk of toUtf8(readBytes(source), { name, notice, encoding: options.encoding })) {
    text += chunk;
    if (text.length > MAX_HTML_CHARACTERS)
      throw new AdtopicError("LIMIT_EXCEEDED", `${name} has over ${MAX_HTML_CHARACTERS} characters`);
  }
  return /\.x?html?(\.gz)?$/i.test(name) ? { html: text } : text;
}
