import type { Input } from "../../bytes/input.js";
import { columnKey, type RowBlock, type Shortcut } from "../../tables/cells.js";
import { readRows, withPlan } from "../../tables/read-table.js";
import { findLabelColumns, labelLikeColumns, labelsOf } from "./label-columns.js";
import { textOf } from "./row-text.js";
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
    const isRecords = input.kind === "json" || input.kind === "xml";
    const block = isRecords ? all : totals.filter(labels ? withoutRepeatedHeaders(input, all) : all);
    yield {
      ...block,
      texts: block.rows.map((row) => textOf(row, text)),
      labels: labels && block.rows.map((row) => labelsOf(row, labels)),
      columns: text,
      allowsShortcut: !labels && (input.kind === "json" || !totals.needsEveryRow),
    };
  }
}

/** Files joined end to end repeat their header, which would become a category called "category". */
function withoutRepeatedHeaders(input: Input, block: RowBlock): RowBlock {
  const keys = block.header.map(columnKey);
  const isKept = block.rows.map((row) => row.some((cell, column) => columnKey(cell) !== keys[column]));
  for (const line of block.lines.filter((_, row) => !isKept[row]))
    input.notice(`leaving out line ${line}, which repeats the header`);
  return {
    ...block,
    rows: block.rows.filter((_, row) => isKept[row]),
    lines: block.lines.filter((_, row) => isKept[row]),
  };
}
