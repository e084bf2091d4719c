import { Parser } from "htmlparser2";
import { decode } from "../bytes/encoding.js";
import { type Input, lineError } from "../bytes/input.js";
import { MAX_DEPTH, MAX_ROW_BYTES, nestedTooDeep, rowTooLong } from "../bytes/limits.js";

/** An element that stands for one row. Names are in lower case, without their namespace prefix. */
export interface XmlRecord {
  readonly name: string;
  readonly line: number;
  readonly attributes: Map<string, string>;
  /** The text of each child, or its `href`. Of children that share a name, the first with any text counts. */
  readonly fields: Map<string, string>;
}

/**
 * Streams the elements with these names. The parser forgives the stray bytes and ampersands of real feeds,
 * and expands no entity that a file defines. A record that is never closed is an error.
 */
export async function* readXmlRecords(input: Input, names: readonly string[]): AsyncGenerator<XmlRecord[]> {
  let records: XmlRecord[] = [];
  let record: XmlRecord | undefined;
  let depth = 0;
  let recordDepth = 0;
  let fieldText = "";
  let fieldLink = "";
  let lastBoundary = 0;
  let lastOpenTagEnd = -1;
  let hasEnded = false;
  const lines = new LineCounter();

  const parser: Parser = new Parser(
    {
      onopentag(tag, attributes) {
        const name = localName(tag);
        lastOpenTagEnd = parser.endIndex;
        if (++depth > MAX_DEPTH) throw nestedTooDeep(`${input.name}, line ${lines.at(parser.startIndex)}`);
        if (record && depth === recordDepth + 1) {
          if (name === record.name) throw lineError(input, record.line, `<${tag}> is never closed`);
          fieldText = "";
          fieldLink = (attributes.rel ?? "alternate") === "alternate" ? (attributes.href ?? "") : "";
        } else if (record) fieldText += " ";
        else if (names.includes(name)) {
          const named = Object.entries(attributes).map(([key, value]) => [localName(key), value] as const);
          record = { name, line: lines.at(parser.startIndex), attributes: new Map(named), fields: new Map() };
          recordDepth = depth;
        }
      },
      ontext(text) {
        if (record && depth > recordDepth) fieldText += text;
      },
      onclosetag(tag, isImplied) {
        // `<a/>` is reported as implied too.
        const isUnclosed = isImplied && (hasEnded || parser.endIndex !== lastOpenTagEnd);
        if (isUnclosed && (!record || depth === recordDepth)) {
          throw lineError(input, record?.line ?? lines.at(parser.endIndex), `<${tag}> is never closed`);
        }
        if (record && depth === recordDepth + 1) {
          const name = localName(tag);
          if (!record.fields.get(name)) record.fields.set(name, fieldText.trim() || fieldLink);
        } else if (record && depth === recordDepth) {
          records.push(record);
          record = undefined;
        } else if (record) fieldText += " ";
        if (!record) lastBoundary = parser.endIndex;
        depth--;
      },
    },
    { xmlMode: true },
  );

  for await (const chunk of input.chunks) {
    const text = decode(chunk);
    const length = lines.next(text);
    parser.write(text);
    if (length - lastBoundary > MAX_ROW_BYTES)
      throw rowTooLong(`${input.name}, line ${record?.line ?? lines.at(length)}`);
    yield records;
    records = [];
  }
  hasEnded = true;
  parser.end();
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1).toLowerCase();
}

/** Turns rising positions in a stream of text into line numbers, holding only the current chunk. */
class LineCounter {
  private text = "";
  private offset = 0;
  private line = 1;
  private nextBreak = -1;

  /** Moves on to the next chunk, and returns the stream's length so far. */
  next(text: string): number {
    this.at(Number.POSITIVE_INFINITY);
    this.offset += this.text.length;
    this.text = text;
    this.nextBreak = text.indexOf("\n");
    return this.offset + text.length;
  }

  at(position: number): number {
    while (this.nextBreak >= 0 && this.offset + this.nextBreak < position) {
      this.line++;
      this.nextBreak = this.text.indexOf("\n", this.nextBreak + 1);
    }
    return this.line;
  }
}
