import type { Input } from "./input.js";
import { findLabelColumns, labelLikeColumns, labelsOf } from "./label-columns.js";
import { textOf } from "./row-text.js";
import type { RowBlock, Shortcut } from "./rows.js";
import { readRows, withPlan } from "./table.js";
import { findTextColumns, knowsAdColumns, type TextColumns } from "./text-columns.js";
import { TotalsFilter } from "./totals.js";

export interface AdTableOptions {
  /** The columns that hold the text. By default they are found by their names. */
  columns?: readonly string[];
  /** Also reads each row's categories, from `labelColumn` or a column with a usual name. */
  labels?: boolean;
  labelColumn?: string;
}

export interface AdRows extends RowBlock {
  /** Each row's text, with its fields joined. */
  readonly texts: string[];
  readonly labels?: string[][];
  readonly columns: TextColumns;
  /** Whether a `Shortcut` may take later rows, unseen. */
  readonly allowsShortcut: boolean;
}

/** Reads a table of ads or documents, without its totals. */
export async function* readAdTable(
  input: Input,
  options: AdTableOptions,
  shortcut?: Shortcut,
): AsyncGenerator<AdRows> {
  const makePlan = (header: readonly string[]) => {
    const labels = options.labels ? findLabelColumns(input, header, options.labelColumn) : undefined;
    const text = findTextColumns(input, header, options.columns, [
      ...new Set([...labelLikeColumns(header), ...(labels ?? [])]),
    ]);
    return { labels, text, totals: new TotalsFilter(input, header, text) };
  };
  for await (const [all, { labels, text, totals }] of withPlan(
    readRows(input, knowsAdColumns(options), shortcut),
    makePlan,
  )) {
    // A JSON record or a feed's item is never a total.
    const block = input.kind === "json" || input.kind === "xml" ? all : totals.filter(all);
    yield {
      ...block,
      texts: block.rows.map((row) => textOf(row, text)),
      labels: labels && block.rows.map((row) => labelsOf(row, labels)),
      columns: text,
      allowsShortcut: !labels && (input.kind === "json" || !totals.needsEveryRow),
    };
  }
}
