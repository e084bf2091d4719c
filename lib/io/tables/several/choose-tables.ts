import { type Input, inputError, quote } from "../../bytes/input.js";
import { roleOf } from "../../read/ads/column-names.js";
import { type ColumnTest, columnKey, findColumn } from "../columns.js";

/** The top of a workbook's sheet, or of a file in a zip archive. */
export interface Candidate {
  readonly name: string;
  readonly header: readonly string[];
  /** How many rows were seen below the header. There may be more, if these are over `FEW_ROWS`. */
  readonly rows: number;
  /** Whether anything stands above the header. */
  readonly hasTitle: boolean;
  readonly isHidden?: boolean;
}

/** As many as a cover sheet or a list of notes may have. */
export const FEW_ROWS = 20;
const MAX_NAMES = 10;

export function countKnown({ header }: Candidate, isKnown: ColumnTest): number {
  return new Set(header.map(columnKey).filter(isKnown)).size;
}

/**
 * The tables that hold the data, which are read in turn. They must have the same columns, as the parts of one table
 * do. `others` names what is no table, for the notice.
 */
export function chooseTables<Table extends Candidate>(
  input: Input,
  tables: readonly Table[],
  isKnown: ColumnTest,
  { noun, others = [] }: { noun: "sheet" | "file"; others?: readonly string[] },
): Table[] {
  const known = (table: Table) => countKnown(table, isKnown);
  // Only the readers of texts know "query".
  const readsText = isKnown("query");
  const isText = (name: string) => isKnown(columnKey(name)) && (roleOf(columnKey(name)) ?? "url") !== "url";
  // A cover, or a list of a report's filters, may hold one known word such as "Keywords".
  const isCover = (table: Table) =>
    known(table) < 2 && (table.rows === 0 || (table.hasTitle && table.rows <= FEW_ROWS));

  const visible = preferring(tables, ({ isHidden }) => !isHidden);
  const hasNamed = ({ header }: Table) =>
    (input.columns ?? []).every((name) => findColumn(header, [name]) >= 0);
  const eligible = preferring(visible, hasNamed);
  let best = preferring(eligible, (table) => known(table) > 0);
  // Search Console gives the same figures by query, page, country and device, and only the queries are text.
  best = preferring(best, (table) => !isCover(table) && (!readsText || table.header.some(isText)));
  best = preferring(best, ({ rows }) => rows > 0);

  const layouts = new Set(best.map(layoutOf));
  const widths = new Set(best.map(({ header }) => header.length));
  // A table of the same width with no known name may be the rest of the data, without a header.
  const mayContinue = (table: Table) =>
    known(table) === 0 && table.rows > 0 && !table.hasTitle && widths.has(table.header.length);
  const chosen = eligible.filter((table) => layouts.has(layoutOf(table)) || mayContinue(table));
  const names = chosen.map(({ name }) => name);
  if (new Set(chosen.map(layoutOf)).size > 1) {
    const problem = `has ${noun}s with different columns that could each be the data: ${list(names)}`;
    const remedy = noun === "sheet" ? "save the right one as a file of its own" : "unpack it first";
    const orElse = readsText ? ", or name a column that only one has with --column" : "";
    throw inputError(input, `${problem}; ${remedy}${orElse}`);
  }
  const read = new Set(chosen);
  const left = [...tables.filter((table) => !read.has(table)).map(({ name }) => name), ...others];
  if (names.length + left.length > 1) {
    const rest = left.length > 0 ? `, and not ${list(left)}` : "";
    input.notice(`reading the ${noun}${names.length > 1 ? "s" : ""} ${list(names)}${rest}`);
  }
  return chosen;
}

/** Those that pass the test, or all if none does. */
function preferring<Table>(tables: readonly Table[], test: (table: Table) => boolean): readonly Table[] {
  return tables.some(test) ? tables.filter(test) : tables;
}

function layoutOf({ header }: Candidate): string {
  return header
    .map(columnKey)
    .join()
    .replace(/(?<!,),+$/, "");
}

function list(names: readonly string[]): string {
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : "";
  return names.slice(0, MAX_NAMES).map(quote).join(", ") + more;
}
