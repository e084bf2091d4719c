import { packTexts, type TextBatch } from "../../text/text-batch.js";
import { type Input, lineError, quote, type ReadOptions, withInput } from "../bytes/input.js";
import { readLineBlocks } from "../bytes/lines.js";
import type { Source } from "../bytes/source.js";
import { isEmptyCell } from "../tables/cells.js";
import { type ColumnTest, columnKey, findColumn, isOneOf } from "../tables/columns.js";
import { parseCount } from "../tables/counts.js";
import { firstLines, startsWithHeader } from "../tables/header.js";
import { readTable, withColumns } from "../tables/read-table.js";
import { filterRows, type RowBlock } from "../tables/row-block.js";
import { textOf } from "./ads/row-text.js";
import { findTextColumns, isAdColumn, roleOf } from "./ads/text-columns.js";
import { totalsFilter } from "./ads/totals.js";
import { findCountLayout, readCountedLines } from "./headerless-queries.js";

/** Consecutive queries. A batch is never empty. */
export interface QueryBatch {
  texts: TextBatch;
  /** How often each query was asked, above 0. Where this is absent, each counts once. */
  counts?: Float64Array;
}

export interface QueryOptions extends ReadOptions {
  /** The columns that hold the query. By default they are found by their names. */
  columns?: readonly string[];
}

/** Best first. */
const COUNT_NAMES = [
  "count",
  "counts",
  "query count",
  "frequency",
  "freq",
  "impr.",
  "impressions",
  "avg. monthly searches",
  "searches",
  "search volume",
  "volume",
  "weight",
  "n",
];
const isCountColumn = isOneOf(COUNT_NAMES);

/** Streams a query log: plain lines, queries with counts, or a report. */
export function readQueries(source: Source, options: QueryOptions = {}): AsyncIterable<QueryBatch> {
  return withInput(source, options, (input) => {
    const named = isOneOf(options.columns ?? []);
    const isKnown = (key: string) => isAdColumn(key) || isCountColumn(key) || named(key);
    if (options.columns?.length || !isHeaderless(input, isKnown))
      return readQueryTable(input, readTable(input, isKnown), options);
    const layout = findCountLayout(input);
    return layout ? readQueryTable(input, readCountedLines(input, layout), {}) : readPlainLines(input);
  });
}

function isHeaderless(input: Input, isKnown: ColumnTest): boolean {
  const { kind, head } = input;
  if (kind === "lines") return true;
  if (kind !== "text" && kind !== "delimited") return false;
  if (startsWithHeader(head, isKnown)) return false;
  const lines = firstLines(head);
  const namesQuery = (line: string) =>
    !/\d\s*$/.test(line) &&
    line.split(/[\t,;|]/).some((cell) => /^(query|keyword)$/.test(roleOf(columnKey(cell)) ?? ""));
  if (kind === "text") return !(lines[0]?.includes("\t") && namesQuery(lines[0]));
  if (lines.slice(0, 5).some(namesQuery)) return false;
  // A table whose columns we do not know is reported as one, and not read as queries.
  const withSeparator = lines.filter((line) => /[\t,;|]/.test(line));
  return findCountLayout(input) !== undefined || withSeparator.length * 2 <= lines.length;
}

async function* readPlainLines(input: Input): AsyncGenerator<QueryBatch> {
  for await (const { bytes, ends } of readLineBlocks(input)) yield { texts: { bytes, ends } };
}

async function* readQueryTable(
  input: Input,
  blocks: AsyncIterable<RowBlock>,
  { columns }: QueryOptions,
): AsyncGenerator<QueryBatch> {
  const findColumns = (header: readonly string[]) => {
    const count = findColumn(header, COUNT_NAMES);
    const [queries, keywords] = ["query", "keyword"].map((role) =>
      header.filter((name) => roleOf(columnKey(name)) === role),
    );
    const chosen = [columns ?? [], queries, keywords].find((names) => names.length > 0);
    const text = findTextColumns(input, header, chosen, count < 0 ? [] : [count]);
    if (count >= 0) input.notice(`weighting each query by ${quote(header[count])}`);
    return { count, text, isData: totalsFilter(input, header, text) };
  };
  for await (const [block, { count, text, isData }] of withColumns(blocks, findColumns)) {
    const { rows, lines } = filterRows(block, isData);
    const all = rows.map((row) => textOf(row, text));
    const countOf = (query: string, i: number) => (query ? toCount(input, rows[i][count], lines[i]) : 0);
    const counts = all.map(count < 0 ? () => 1 : countOf);
    const asked = all.filter((_, i) => counts[i] > 0);
    if (asked.length === 0) continue;
    const texts = packTexts(asked);
    yield count < 0 ? { texts } : { texts, counts: new Float64Array(counts.filter((each) => each > 0)) };
  }
}

/** An empty cell counts as 1, and a report's ` --` as 0. */
function toCount(input: Input, cell: string, line: number): number {
  if (isEmptyCell(cell)) return cell.includes("-") ? 0 : 1;
  const count = parseCount(cell);
  if (count === undefined) throw lineError(input, line, `${quote(cell)} is not a count`);
  return count;
}
