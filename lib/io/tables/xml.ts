import { Parser } from "htmlparser2";
import { decode } from "../bytes/encoding.js";
import { type Input, lineError } from "../bytes/input.js";
import { MAX_DEPTH, MAX_ROW_BYTES, nestedTooDeep, rowTooLong } from "../bytes/limits.js";

export interface XmlElement {
  /** In lower case, without its namespace prefix. */
  readonly name: string;
  readonly line: number;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: (XmlElement | string)[];
}

/**
 * Streams the elements with these names, each with its descendants. One that is never closed is an error.
 * Unlike a conforming parser, htmlparser2's XML mode forgives the stray `&`, `<` and end tags of real feeds.
 * It expands no entity that a file defines.
 */
export async function* readXml(
  input: Pick<Input, "name" | "chunks">,
  names: readonly string[],
): AsyncGenerator<XmlElement[]> {
  const found: XmlElement[] = [];
  const open: XmlElement[] = [];
  /** The open element that will be yielded. */
  let record: XmlElement | undefined;
  let line = 1;
  let length = 0;
  let recordStart = 0;
  let openTagEnd = -1;
  const neverClosed = (element: XmlElement) =>
    lineError(input, element.line, `<${element.name}> is never closed`);

  const parser: Parser = new Parser(
    {
      onopentag(tag, attributes) {
        const element = { name: localName(tag), line, attributes, children: [] };
        const parent = open[open.length - 1];
        if (record && parent === record && element.name === record.name) throw neverClosed(record);
        if (record) parent.children.push(element);
        else if (names.includes(element.name)) record = element;
        if (open.push(element) > MAX_DEPTH) throw nestedTooDeep(input, line);
        openTagEnd = parser.endIndex;
      },
      ontext(text) {
        if (record) open[open.length - 1].children.push(text);
      },
      onclosetag(_, isImplied) {
        const element = open.pop() as XmlElement;
        if (record && element !== record) return;
        // The end of `<a/>` is reported as implied too.
        if (isImplied && parser.endIndex !== openTagEnd) throw neverClosed(element);
        if (record) found.push(record);
        record = undefined;
        recordStart = parser.endIndex;
      },
    },
    { xmlMode: true },
  );

  for await (const chunk of input.chunks) {
    const text = decode(chunk);
    // The parser does not count lines, so it is given one at a time.
    for (let start = 0, end = 0; start < text.length; start = end) {
      end = text.indexOf("\n", start) + 1 || text.length;
      parser.write(text.slice(start, end));
      if (text[end - 1] === "\n") line++;
    }
    length += text.length;
    if (length - recordStart > MAX_ROW_BYTES) throw rowTooLong(input, record?.line ?? line);
    yield found.splice(0);
  }
  if (open.length > 0) throw neverClosed(record ?? open[open.length - 1]);
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1).toLowerCase();
}

/** An attribute by its lower-case name, whatever its namespace prefix. */
export function attributeOf({ attributes }: XmlElement, name: string): string {
  return Object.entries(attributes).findLast(([key]) => localName(key) === name)?.[1] ?? "";
}

export function childElements({ children }: XmlElement): XmlElement[] {
  return children.filter((child) => typeof child !== "string");
}

/** All the text inside an element, with a space for each tag. */
export function innerText({ children }: XmlElement): string {
  let text = "";
  for (const child of children) text += typeof child === "string" ? child : ` ${innerText(child)} `;
  return text;
}

/** Each child's text, or else its Atom link. Of children that share a name, the first that is not empty wins. */
export function fieldsOf(element: XmlElement): Record<string, string | undefined> {
  const fields: Record<string, string> = Object.create(null);
  for (const child of childElements(element)) {
    const { rel = "alternate", href = "" } = child.attributes;
    fields[child.name] ||= innerText(child).trim() || (rel === "alternate" ? href : "");
  }
  return fields;
}
