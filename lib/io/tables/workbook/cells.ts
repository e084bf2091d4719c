import { formatDate } from "../dates.js";
import { childElements, innerText, type XmlElement } from "../xml.js";
import type { SharedStrings } from "./shared-strings.js";

/** What cells refer to in the other parts of a workbook. */
export interface CellContext {
  readonly sharedStrings: SharedStrings;
  /** For each cell style, whether it shows numbers as dates. */
  readonly isDateStyle: readonly boolean[];
  /** The serial number of 1 January 1970. */
  readonly unixEpoch: number;
}

const DAY_MS = 86_400_000;
/** The ids of the built-in date and time formats, from ECMA-376 part 1, 18.8.30. */
const BUILT_IN_DATE_FORMAT = /^(1[4-9]|2[0-27-9]|3[0-6]|4[5-7]|5[0-8]|7[1-9]|8[01])$/;
/** What a format code shows literally or uses for colour and locale. `[h]` is elapsed time, and stays. */
const FORMAT_LITERAL = /[\\_*].|"[^"]*"|\[(?![hms]+\])[^[\]]*\]/gi;

/** A style shows dates if its format code has a date or time letter before any digit placeholder. */
export function findDateStyles(formats: XmlElement[], styles: XmlElement[]): boolean[] {
  const codes = new Map(formats.map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]));
  return styles.map(({ attributes: { numFmtId = "0" } }) => {
    const code = codes.get(numFmtId)?.replace(FORMAT_LITERAL, "") ?? "";
    return BUILT_IN_DATE_FORMAT.test(numFmtId) || /^[^0#?]*([ymdhs]|aaa)/i.test(code);
  });
}

/** The text of a `<c>` element, or `undefined` if it names a shared string that does not exist. */
export function cellText(cell: XmlElement, context: CellContext): string | undefined {
  const { t: type = "n", s: style } = cell.attributes;
  const content = childElements(cell).find(({ name }) => name === (type === "inlineStr" ? "is" : "v"));
  if (content?.name === "is") return richText(content);
  const value = content ? innerText(content) : "";
  // The type "e" is a formula's error, such as #NAME?.
  if (value === "" || type === "e") return "";
  if (type === "s") return context.sharedStrings.get(Number(value));
  if (type === "b") return String(value === "1" || value === "true");
  if (type === "d") return formatDate(Date.parse(value));
  if (type !== "n") return unescapeControls(value);
  if (context.isDateStyle[Number(style)]) return formatDate((Number(value) - context.unixEpoch) * DAY_MS);
  // A long id keeps its digits. Some writers store 700000000001 as `7.00000000001E11`, or 7 as `7.0`.
  return /^-?\d+$/.test(value) ? value : String(Number(value));
}

/** Joins the `<t>` of a string and those of its runs, `<r>`. Phonetic guides are left out. */
export function richText(element: XmlElement): string {
  if (element.name === "t") return unescapeControls(innerText(element));
  return element.name === "rph" ? "" : childElements(element).map(richText).join("");
}

/** Excel writes a carriage return as `_x000D_`. */
function unescapeControls(text: string): string {
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}
