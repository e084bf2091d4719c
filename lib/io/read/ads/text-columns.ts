import { type Input, quote } from "../../bytes/input.js";
import { type ColumnTest, columnError, columnKey, findColumn, requireColumn } from "../../tables/columns.js";
import { isLabelColumn } from "./label-columns.js";

/** What each `columnKey` holds. A column takes the first role that fits. */
const ROLES = {
  query: /^((customer)?searchterm|(search)?query|searchquerie|(top)?querie)s?$/,
  title: /^((ad|product|page)?title(part)?|(ad|long|short)?headline|ad)s?\d*$/,
  description: /^((ad|product|long|short)?description(line)?|desc|body(html)?|primarytext|textpart)s?\d*$/,
  text: /^(ad)?(text|copy)$/,
  url: /^((final|display|visible|destination|landingpage|page)?url|link|landingpage)s?$/,
  keyword: /^(search)?keyword(text)?s?$/,
  name: /^((product|item)?name|content|creative)$/,
};
type Role = keyof typeof ROLES;

const ID_NAMES = ["id", "ad id", "creative id", "keyword id", "item id", "offer id", "product id", "sku"];
const METRIC =
  /^(impr|impressions|clicks|cost|spend|conversions|interactions|avgmonthlysearches|count|frequency)$/;

/** Columns that make up one text. */
interface Fields {
  readonly title: number[];
  readonly description: number[];
  readonly url: number[];
}

export interface TextColumns {
  /** A row's text comes from the first of these that has any: bulk files mix ads and keywords. */
  readonly alternatives: Fields[];
  /** Every column of the alternatives. */
  readonly all: number[];
  /** Those of them that hold keywords, and so may carry match-type syntax, such as `[dog food]`. */
  readonly keywords: number[];
  /** -1 if there is none. */
  readonly id: number;
}

export function roleOf(key: string): Role | undefined {
  return (Object.keys(ROLES) as Role[]).find((role) => ROLES[role].test(key));
}

export function isMetricColumn(key: string): boolean {
  return METRIC.test(key);
}

/** Whether a header with this `columnKey` looks like that of a table of ads. */
export function isAdColumn(key: string): boolean {
  return roleOf(key) !== undefined || isMetricColumn(key) || ID_NAMES.some((name) => columnKey(name) === key);
}

/** The test for the header of a table of ads, which also knows the columns that the user names. */
export function adColumnTest(options: { columns?: readonly string[]; labelColumn?: string }): ColumnTest {
  const named = [...(options.columns ?? []), options.labelColumn ?? "category"].map(columnKey);
  return (key) => named.includes(key) || isAdColumn(key) || isLabelColumn(key);
}

/** Takes the `chosen` columns as the text, or else finds them by name among those that are not `reserved`. */
export function findTextColumns(
  input: Input,
  header: readonly string[],
  chosen: readonly string[] = [],
  reserved: readonly number[] = [],
): TextColumns {
  const id = findColumn(header, ID_NAMES);
  const roles = header.map((name) => roleOf(columnKey(name)));
  const free = [...header.keys()].filter((column) => !reserved.includes(column) && header[column] !== "");
  const numberOf = (column: number) => Number(/\d*$/.exec(columnKey(header[column]))?.[0]);
  const alternatives =
    chosen.length > 0
      ? [assignChosen([...new Set(chosen.map((name) => requireColumn(input, header, [name])))], roles)]
      : assignByRole((role) =>
          free.filter((column) => roles[column] === role).sort((a, b) => numberOf(a) - numberOf(b)),
        );

  if (alternatives.length === 0) {
    const others = free.filter((column) => column !== id && !isMetricColumn(columnKey(header[column])));
    // A single unknown name could also be the first ad of a file with no header.
    const isLone = free.length + reserved.length === 1;
    if (others.length !== 1 || isLone) {
      const orElse = isLone ? ", or give --input-format txt if it has no header" : "";
      const problem = "has no column that is clearly the text, so name one with --column";
      throw columnError(input, header, problem + orElse);
    }
    alternatives.push({ title: others, description: [], url: [] });
  }
  const all = [
    ...new Set(alternatives.flatMap((fields) => fields.title.concat(fields.description, fields.url))),
  ];
  const names = all.map((column) => quote(header[column])).join(", ");
  input.notice(`using column${all.length === 1 ? "" : "s"} ${names}`);
  return { alternatives, all, keywords: all.filter((column) => roles[column] === "keyword"), id };
}

function assignChosen(columns: number[], roles: (Role | undefined)[]): Fields {
  return {
    title: columns.filter((column) => roles[column] !== "description" && roles[column] !== "url"),
    description: columns.filter((column) => roles[column] === "description"),
    url: columns.filter((column) => roles[column] === "url"),
  };
}

function assignByRole(withRole: (role: Role) => number[]): Fields[] {
  const alone = (title: number[]) => ({ title, description: [], url: [] });
  // A search-term report also names the keyword and the ad that each term led to.
  if (withRole("query").length > 0 && withRole("description").length === 0) return [alone(withRole("query"))];

  const keywords = withRole("keyword");
  const names = keywords.length > 0 ? [] : withRole("name");
  const title = [withRole("title"), withRole("text")].find((columns) => columns.length > 0) ?? names;
  const description = [...withRole("text"), ...withRole("description")].filter((at) => !title.includes(at));
  const url = withRole("url");
  const hasCopy = title.length + description.length > 0;
  const alternatives =
    hasCopy || (keywords.length === 0 && url.length > 0) ? [{ title, description, url }] : [];
  return keywords.length > 0 ? [...alternatives, alone(keywords)] : alternatives;
}
