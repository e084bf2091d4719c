import type { Input } from "../../bytes/input.js";
import { columnKey, columnsWhere } from "../../tables/columns.js";
import { readTable, withColumns } from "../../tables/read-table.js";
import { filterRows } from "../../tables/row-block.js";
import { findLabelColumns, isLabelColumn, labelsOf } from "./label-columns.js";
import { textOf } from "./row-text.js";
import { adColumnTest, findTextColumns } from "./text-columns.js";
import { totalsFilter } from "./totals.js";

export interface AdTableOptions {
  /** The columns that hold the text. By default they are found by their names. */
  columns?: readonly string[];
  /** Also reads each row's categories, from `labelColumn` or a column with a usual name. */
  labels?: boolean;
  labelColumn?: string;
}

/** Streams the data rows of a table of ads or documents, with their texts, labels and id column, or -1. */
export async function* readAdTable(input: Input, options: AdTableOptions) {
  const findColumns = (header: readonly string[]) => {
    const labels = options.labels ? findLabelColumns(input, header, options.labelColumn) : undefined;
    const reserved = new Set([...columnsWhere(header, isLabelColumn), ...(labels ?? [])]);
    const text = findTextColumns(input, header, options.columns, [...reserved]);
    const isNoTotal = totalsFilter(input, header, text);
    const keys = header.map(columnKey);
    const isData = (row: string[], line: number) => {
      // Files joined end to end repeat their header, which would become a category called "category".
      const isHeader = labels && row.every((cell, column) => columnKey(cell) === keys[column]);
      if (isHeader) input.notice(`leaving out line ${line}, which repeats the header`);
      return !isHeader && isNoTotal(row, line);
    };
    return { labels, text, isData };
  };
  const blocks = readTable(input, adColumnTest(options));
  for await (const [block, { labels, text, isData }] of withColumns(blocks, findColumns)) {
    // A JSON record or a feed's item is never a total or a header.
    const { rows, lines } = input.kind === "json" || input.kind === "xml" ? block : filterRows(block, isData);
    const texts = rows.map((row) => textOf(row, text));
    const rowLabels = labels && rows.map((row) => labelsOf(row, labels));
    yield { header: block.header, rows, lines, texts, labels: rowLabels, id: text.id };
  }
}
