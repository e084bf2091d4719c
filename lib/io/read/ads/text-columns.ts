import { type Input, quote } from "../../bytes/input.js";
import { columnError, columnKey, requireColumn } from "../../tables/columns.js";
import type { RowBlock } from "../../tables/row-block.js";
import {
  isAdColumn,
  isAdvertiserColumn,
  isMetaAdField,
  isRemarkColumn,
  isStructureColumn,
  type Role,
  roleOf,
  withoutNumber,
} from "./column-names.js";
import { type ColumnProfile, profileColumn } from "./column-profile.js";

/** Columns that make up one text. */
export interface Fields {
  readonly title: number[];
  readonly description: number[];
  readonly url: number[];
}

export interface TextColumns {
  /** A row's text comes from the first of these that has any: bulk files mix ads and keywords. */
  readonly alternatives: Fields[];
  /** For records: the alternatives that a record would have on its own, given the columns that it has. */
  readonly alternativesOf?: (row: readonly string[], fields: readonly number[]) => Fields[];
  /** The columns that name the advertiser, whichever alternative a row has. */
  readonly advertisers: number[];
  /** Every column that may give text. The advertiser's are among them only if they are chosen, or all there is. */
  readonly all: number[];
  /** The columns that hold keywords, and so may carry match-type syntax, such as `[dog food]`. */
  readonly keywords: number[];
}

export interface TextColumnOptions {
  /** The user's choice, which is taken as it is. */
  readonly chosen?: readonly string[];
  /** Columns that are not looked at otherwise. */
  readonly reserved: readonly number[];
  /** The flag that makes the choice, for messages. */
  readonly flag: string;
  /** Prefers search terms and keywords to the ads beside them. */
  readonly prefersKeywords?: boolean;
}

/** Every column with a known name, and no guess at any other: for a table whose text may lie elsewhere. */
export function columnsByRole(keys: readonly string[]): TextColumns {
  const withRole = (...roles: (Role | undefined)[]): number[] =>
    [...keys.keys()].filter((column) => roles.includes(roleOf(keys[column])));
  const fields = {
    title: withRole("title"),
    description: withRole("description", "text"),
    url: withRole("url"),
  };
  const advertisers = [...keys.keys()].filter((column) => isAdvertiserColumn(keys[column]));
  return { alternatives: [fields], advertisers, all: Object.values(fields).flat(), keywords: [] };
}

/** Finds the text columns by their names. The rows tell whether a column of unknown name could be text. */
export function findTextColumns(input: Input, block: RowBlock, options: TextColumnOptions): TextColumns {
  const { header, fields } = block;
  const { chosen = [], reserved, flag, prefersKeywords = false } = options;
  const keys = header.map(columnKey);
  const roles = keys.map((key, column) => (reserved.includes(column) ? undefined : roleOf(key)));
  const keywords = [...keys.keys()].filter((column) => roleOf(keys[column]) === "keyword");
  // A keyword or a query has no advertiser.
  const isAdvertiser = keys.map((key) => !prefersKeywords && isAdvertiserColumn(key));
  const list = (columns: readonly number[]) => columns.map((column) => quote(header[column])).join(", ");
  const announce = (all: number[], unused: readonly number[] = []) => {
    const rest = unused.length > 0 ? `, and not ${list(unused)}; ${flag} names others` : "";
    input.notice(`using column${all.length === 1 ? "" : "s"} ${list(all)}${rest}`);
  };
  if (chosen.length > 0) {
    const all = [...new Set(chosen.map((name) => requireColumn(input, header, [name])))];
    announce(all);
    const others = all.filter((column) => !isAdvertiser[column]);
    const advertisers = all.filter((column) => isAdvertiser[column]);
    return { alternatives: [assignChosen(others, keys)], advertisers, all, keywords };
  }

  const advertisers = [...keys.keys()].filter((column) => isAdvertiser[column] && !reserved.includes(column));
  const numberOf = (column: number) => Number(keys[column].slice(withoutNumber(keys[column]).length));
  const named = [...keys.keys()].filter((column) => roles[column]).sort((a, b) => numberOf(a) - numberOf(b));
  const isMetaField = keys.map((key) => isMetaAdField(key) || (fields !== undefined && key === "body"));
  const assign = (columns: readonly number[], isMetaAd: boolean) =>
    assignByRole((role) => columns.filter((column) => roles[column] === role), prefersKeywords, isMetaAd);
  const isUnknown = keys.map(
    (key, column) =>
      key !== "" &&
      !reserved.includes(column) &&
      !isAdColumn(key) &&
      !isStructureColumn(key) &&
      !isAdvertiser[column],
  );
  const unknown = [...keys.keys()]
    .filter((column) => isUnknown[column])
    .map((column) => profileColumn(block, column));
  const alternatives = assign(named, isMetaField.includes(true));

  if (alternatives.length === 0 && advertisers.length > 0 && !mayHoldText(unknown)) {
    announce(advertisers);
    return { alternatives, advertisers, all: advertisers, keywords };
  }
  if (alternatives.length === 0) {
    const worded = unknown.filter(({ hasWords }) => hasWords || unknown.length === 1);
    // In a sheet with no known name at all, the first row could be data.
    const hasHeader =
      fields !== undefined || reserved.length + advertisers.length > 0 || keys.some(isAdColumn);
    if (worded.length !== 1 || !hasHeader) {
      const orElse = hasHeader ? "" : ", or give --input-format txt if it has no header";
      throw columnError(
        input,
        header,
        `has no column that is clearly the text, so name one with ${flag}${orElse}`,
      );
    }
    alternatives.push(alone([worded[0].column]));
  }
  const used = [
    ...new Set(alternatives.flatMap(({ title, description, url }) => [title, description, url]).flat()),
  ];
  const prose = unknown.filter(({ column, isProse }) => isProse && !used.includes(column));
  const suspects = fields ? [] : findUnknownTitles(block, used, roles, unknown);
  if (suspects.length > 0) {
    const problem = `may have its text in ${list(suspects)} and not only in ${list(used)}, so name the columns with ${flag}`;
    throw columnError(input, header, problem);
  }
  const all = fields ? [...new Set([...used, ...named])] : used;
  announce(
    [...all, ...advertisers],
    prose.map(({ column }) => column),
  );
  if (!fields) return { alternatives, advertisers, all, keywords };

  const kinds = [...new Set(named.map((column) => roles[column]))];
  const bits = roles.map((role) => (role ? 2 << kinds.indexOf(role) : 0));
  /** By a bit for each role that a record has text in, and the lowest for one of Meta's ads. */
  const byRoles: Fields[][] = [];
  const alternativesOf = (row: readonly string[], own: readonly number[]): Fields[] => {
    let mask = 0;
    for (const column of own) if (row[column] !== "") mask |= bits[column] | +isMetaField[column];
    if (mask > 1) {
      byRoles[mask] ??= assign(
        named.filter((column) => bits[column] & mask),
        (mask & 1) === 1,
      );
      return byRoles[mask];
    }
    if (named.length === 0) return alternatives;
    // A record with no text field at all is read by its one unknown field, as a file of such records would be.
    const others = own.filter(
      (column) => isUnknown[column] && !header[column].includes(".") && /\p{L}/u.test(row[column]),
    );
    if (others.length === 0 || own.some((column) => bits[column])) return [];
    if (others.length === 1) return [alone(others)];
    if (!others.some((column) => /\p{L} \p{L}/u.test(row[column]))) return [];
    throw columnError(
      input,
      header,
      `has a record whose text may be in ${list(others)}, so name the fields with ${flag}`,
    );
  };
  return { alternatives, alternativesOf, advertisers, all, keywords };
}

/** Whether unknown columns are more than the figures and codes of a report or a bid. One that is empty so far may be. */
function mayHoldText(unknown: readonly ColumnProfile[]): boolean {
  return (
    unknown.some(({ isProse }) => isProse) ||
    unknown.filter(({ hasWords }) => hasWords).length === 1 ||
    (unknown.length === 1 && unknown[0].length === 0)
  );
}

/**
 * Where no title or search term is known, the unknown columns that may be it: numbered ones, as headlines are, and
 * those with longer phrases than the columns in use. A name with a description is a whole product.
 */
function findUnknownTitles(
  block: RowBlock,
  used: readonly number[],
  roles: readonly (Role | undefined)[],
  unknown: readonly ColumnProfile[],
): number[] {
  const has = (...wanted: (Role | undefined)[]) => used.some((column) => wanted.includes(roles[column]));
  if (roles.includes("title") || has("text", "query", undefined) || (has("name") && has("description")))
    return [];
  const lengths = used.map((column) => (roles[column] === "url" ? 0 : profileColumn(block, column).length));
  const longest = Math.max(...lengths);
  return unknown.flatMap(({ column, isProse, length }) => {
    const key = columnKey(block.header[column]);
    return isProse && !isRemarkColumn(key) && (length > longest || /\D1$/.test(key)) ? column : [];
  });
}

function alone(title: number[]): Fields {
  return { title, description: [], url: [] };
}

function assignChosen(columns: number[], keys: readonly string[]): Fields {
  const [description, url] = ["description", "url"].map((role) =>
    columns.filter((column) => roleOf(keys[column]) === role),
  );
  return { title: columns.filter((column) => ![...description, ...url].includes(column)), description, url };
}

function assignByRole(
  withRole: (role: Role) => number[],
  prefersKeywords: boolean,
  isMetaAd: boolean,
): Fields[] {
  const [queries, keywords] = [withRole("query"), withRole("keyword")];
  // A search-term report also names the keyword and the ad that each term led to.
  if (queries.length > 0 && (prefersKeywords || withRole("description").length === 0))
    return [alone(queries)];
  if (keywords.length > 0 && prefersKeywords) return [alone(keywords)];

  const names = keywords.length > 0 || isMetaAd ? [] : withRole("name");
  const title = [withRole("title"), withRole("text")].find((columns) => columns.length > 0) ?? names;
  const description = [...withRole("text"), ...withRole("description")].filter((at) => !title.includes(at));
  const url = withRole("url");
  const hasCopy = title.length + description.length > 0;
  const alternatives =
    hasCopy || (keywords.length === 0 && url.length > 0) ? [{ title, description, url }] : [];
  return keywords.length > 0 ? [...alternatives, alone(keywords)] : alternatives;
}
