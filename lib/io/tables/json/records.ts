// Tells a record from a page of records, such as `{"results": […], "next": null}`.
import { type ColumnTest, columnKey } from "../columns.js";
import { bidRecordsOf } from "./bid-responses.js";

type Fields = Record<string, unknown>;

/** The usual names of a page's list. */
const PAGE_LIST = /^(ads|items|rows|results|data|records|products|documents|edges|nodes|hits)$/i;
/** Names of a list that may be a page's, and may as well belong to one record. */
const OTHER_LIST = /^(offers|keywords|queries|categories)$/i;
const ID = /(id|sku)$/i;
/** How far down nested objects a list or a text is looked for. */
const MAX_SEARCH_DEPTH = 5;

export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export class RecordFinder {
  /** Whether the reader knows a field, by its path. Records repeat their fields, so the answers are kept. */
  private readonly known = new Map<string, boolean>();

  constructor(private readonly isKnown: ColumnTest) {}

  /**
   * The records of a page, or `undefined` if the value is a record itself. An object with text of its own is a
   * record, unless it lists `ads`, or it `isAlone` in its file, as a feed with a title and `items` is.
   */
  recordsOf(value: unknown, isAlone = false, depth = 0): unknown[] | undefined {
    if (!isObject(value) || depth > MAX_SEARCH_DEPTH) return undefined;
    const bids = bidRecordsOf(value);
    if (bids) return bids;
    const frame = isAlone && depth === 0 ? this.recordsOfFrame(value) : undefined;
    if (frame) return frame;
    const lists = this.recordLists(value, isAlone);
    if (lists.length > 0) return lists.flat();
    // The Google Ads API ends a stream with a page that has only a summary.
    if ("fieldMask" in value) return [];
    // As in GraphQL's `{"data": {"products": {"edges": […]}}}`.
    if (this.hasId(value) || this.hasText(value, true)) return undefined;
    const pages = Object.values(value)
      .map((inner) => this.recordsOf(inner, isAlone, depth + 1))
      .filter(Array.isArray);
    return pages.length > 0 ? pages.flat() : undefined;
  }

  /** A data frame as pandas' `to_json` writes it: by columns, which is its default, by index, or split. */
  private recordsOfFrame(frame: Fields): unknown[] | undefined {
    const { columns, data } = frame;
    if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray))
      return data.map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]])));
    const parts = Object.entries(frame);
    if (!parts.every(([, part]) => typeof part === "object" && part !== null)) return undefined;
    const cellsOf = (part: unknown) => Object.values(part as Fields);
    // Lists under plural names, such as `headlines`, are those of one ad.
    const isColumn = ([name, part]: [string, unknown]) =>
      this.knows(name) && !/s$/i.test(name) && cellsOf(part).some((cell) => typeof cell === "string");
    const index = Object.keys(parts[0]?.[1] ?? {});
    const labels = index.join();
    const isAligned = parts.every(([, part]) => Object.keys(part as Fields).join() === labels);
    // Language codes, as in `{"title": {"en": …, "de": …}}`, are no index.
    const isIndex = index.some((label) => /\d/.test(label));
    if (isAligned && isIndex && parts.some(isColumn))
      return index.map((label) =>
        Object.fromEntries(parts.map(([name, part]) => [name, (part as Fields)[label]])),
      );
    const isByIndex = parts.every(([label, part]) => /\d/.test(label) && isObject(part));
    return isByIndex && parts.some(([, part]) => this.hasText(part as Fields, false))
      ? Object.values(frame)
      : undefined;
  }

  /** The object's own lists that hold records. Those with a page's usual name exclude any others. */
  recordLists(outer: Fields, isAlone: boolean): unknown[][] {
    const entries = Object.entries(outer);
    const isRecord = this.hasText(outer, true);
    const hasId = this.hasId(outer);
    const found = entries.filter(([key, list]) => {
      if (!Array.isArray(list)) return false;
      const isUsual = PAGE_LIST.test(key);
      const isNamed = isUsual || OTHER_LIST.test(key);
      // Strings beside other fields belong to one record, as an ad's keywords do.
      if (list.length > 0 && !list.some(isObject)) return isNamed && entries.length === 1;
      // A list under a column's name, such as `headlines`, is one cell.
      if (!isNamed && (list.length === 0 || this.knows(key))) return false;
      const holdsText = list.some((item) => isObject(item) && this.hasText(item, false));
      if (isRecord) return holdsText && (key === "ads" || (isUsual && isAlone));
      return hasId ? holdsText && isUsual : isNamed || (holdsText && isAlone);
    });
    const usual = found.filter(([key]) => PAGE_LIST.test(key));
    return (usual.length > 0 ? usual : found).map(([, list]) => list as unknown[]);
  }

  private hasId(fields: Fields): boolean {
    return Object.keys(fields).some((key) => ID.test(key) && this.knows(key));
  }

  /** Whether it has words, or if `mayBeEmpty` a place for them, in a known field that is no id and no list of records. */
  private hasText(fields: Fields, mayBeEmpty: boolean, prefix = "", depth = 0): boolean {
    return Object.entries(fields).some(([key, value]) => {
      if (isObject(value))
        return depth < MAX_SEARCH_DEPTH && this.hasText(value, mayBeEmpty, `${prefix}${key}.`, depth + 1);
      const isText = Array.isArray(value)
        ? !PAGE_LIST.test(key) && !OTHER_LIST.test(key)
        : (typeof value === "string" && /\p{L}/u.test(value)) ||
          (mayBeEmpty && (value === "" || value === null));
      return isText && !ID.test(key) && this.knows(prefix + key);
    });
  }

  private knows(path: string): boolean {
    if (this.known.size > 10_000) this.known.clear();
    if (!this.known.has(path)) this.known.set(path, this.isKnown(columnKey(path)));
    return this.known.get(path) === true;
  }
}
