import { isMissingValue } from "../../../classify/placeholders.js";
import { joinFields } from "../../../text/text-batch.js";
import { isEmptyCell, parseList } from "../../tables/cells.js";
import type { TextColumns } from "./text-columns.js";

/** How Merchant Center's text feeds write `structured_title` and `structured_description`. */
const DIGITAL_SOURCE_TYPE = /^(?:trained_algorithmic_media|default)?:"(.*)"$|^trained_algorithmic_media:/s;

/** A shop's column "bundle" holds no such thing. */
const APP_ID = /^\s*(?:[a-z]\w*(?:\.[\w-]+)+|(?:id)?\d{8,})\s*$/i;

/** A row's text, with its fields joined. `own` lists the columns of a record. */
export function textOf(
  row: readonly string[],
  columns: TextColumns,
  own?: readonly number[],
  app = "",
): string {
  const bundle = APP_ID.test(app) ? app : undefined;
  const advertiser = columns.advertisers.length > 0 ? advertisersOf(row, columns.advertisers) : "";
  let url = "";
  for (const fields of (own && columns.alternativesOf?.(row, own)) ?? columns.alternatives) {
    const title = joinCells(row, fields.title, columns.keywords);
    const description = joinCells(row, fields.description);
    if (title || description)
      return joinFields({ title, description, url: joinCells(row, fields.url), advertiser, bundle });
    url ||= joinCells(row, fields.url);
  }
  return joinFields({ url, advertiser, bundle });
}

/** Each name once, as Meta's Ad Library repeats the page's name in its snapshot. */
function advertisersOf(row: readonly string[], columns: readonly number[]): string[] {
  const names = new Set<string>();
  for (const column of columns) {
    for (const item of parseList(row[column]) ?? [row[column]]) {
      const name = assetText(item).trim();
      if (!isEmptyCell(name) && !isMissingValue(name)) names.add(name);
    }
  }
  return [...names];
}

function joinCells(row: readonly string[], columns: readonly number[], keywords?: readonly number[]): string {
  let text = "";
  for (const column of columns) {
    const cell = row[column];
    if (isEmptyCell(cell)) continue;
    const part =
      parseList(cell)?.map(assetText).join(" ") ??
      (keywords?.includes(column) ? stripMatchType(cell) : withoutSourceType(cell));
    text = text ? `${text} ${part}` : part;
  }
  return text;
}

function withoutSourceType(cell: string): string {
  return cell.endsWith('"') || cell.startsWith("trained_") ? cell.replace(DIGITAL_SOURCE_TYPE, "$1") : cell;
}

/** The fields with the text of an asset, as in `{"text": …, "pinnedField": …}`, of a link, or of a carousel's card. */
const ASSET_FIELD = /^(text|website_url|title|name|body|(link_)?description)$/i;

function assetText(item: unknown): string {
  if (typeof item !== "object") return String(item);
  const fields = Object.entries(item ?? {});
  return fields
    .flatMap(([key, value]) => (ASSET_FIELD.test(key) && typeof value === "string" ? value : []))
    .join(" ");
}

/** Turns `"dog food"`, `[dog food]` and `+dog +food` into `dog food`. */
export function stripMatchType(keyword: string): string {
  if (!/["[+]/.test(keyword)) return keyword;
  return keyword
    .replace(/^\s*'?(?:"(.*)"|\[(?![{"])(.*)\])\s*$/s, "$1$2")
    .replace(/(^'?|\s)\+(?=\S)/g, (_, before) => before.replace("'", ""));
}
