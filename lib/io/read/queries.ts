import { packTexts, type TextBatch } from "../../text/text-batch.js";
import { type Input, lineError, quote, type ReadOptions, withInput } from "../bytes/input.js";
import { readLineBlocks } from "../bytes/lines.js";
import type { Source } from "../bytes/source.js";
import { columnKey, isEmptyCell, type KnowsColumn, type RowBlock } from "../tables/cells.js";
import { findColumn, knowsNames } from "../tables/columns.js";
import { parseCount } from "../tables/counts.js";
import { firstLines, startsWithHeader } from "../tables/header.js";
import { readRows, withPlan } from "../tables/read-table.js";
import { textOf } from "./ads/row-text.js";
import { findTextColumns, isAdColumn, roleOf } from "./ads/text-columns.js";
import { TotalsFilter } from "./ads/totals.js";
import { findCountLayout, readCountedLines } from "./query-counts.js";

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
const isCountColumn = knowsNames(COUNT_NAMES);

/** Streams a query log: plain lines, queries with counts, or a report. */
export function readQueries(source: Source, options: QueryOptions = {}): AsyncIterable<QueryBatch> {
  return withInput(source, options, (input) => {
    const named = knowsNames(options.columns ?? []);
    const knows = (key: string) => isAdColumn(key) || isCountColumn(key) || named(key);
    if (options.columns?.length || !isHeaderless(input, knows))
      return readQueryTable(input, readRows(input, knows), options);
    const layout = findCountLayout(input);
    return layout ? readQueryTable(input, readCountedLines(input, layout), {}) : readPlainLines(input);
  });
}

function isHeaderless(input: Input, knows: KnowsColumn): boolean {
  const { kind, head } = input;
  if (kind === "lines") return true;
  if (kind !== "text" && kind !== "delimited") return false;
  if (startsWithHeader(head, knows)) return false;
  const lines = firstLines(head);
  const namesQuery = (line: string) =>
    !/\d\s*$/.test(line) &&
    line.split(/[\t,;|]/).some((cell) => /^(query|keyword)$/.test(roleOf(columnKey(cell)) ?? ""));
  if (kind === "text") return !(lines[0]?.includes("\t") && namesQuery(lines[0]));
  if (lines.slice(0, 5).some(namesQuery)) return false;
  // A table whose columns we do not know is reported as one, and not read as queries.
  return (
    findCountLayout(input) !== undefined ||
    lines.filter((line) => /[\t,;|]/.test(line)).length * 2 <= lines.length
  );
}

async function* readPlainLines(input: Input): AsyncGenerator<QueryBatch> {
  for await (const { bytes, ends } of readLineBlocks(input)) yield { texts: { bytes, ends } };
}

async function* readQueryTable(
  input: Input,
  blocks: AsyncIterable<RowBlock>,
  { columns }: QueryOptions,
): AsyncGenerator<QueryBatch> {
  const makePlan = (header: readonly string[]) => {
    const count = findColumn(header, COUNT_NAMES);
    const [queries, keywords] = ["query", "keyword"].map((role) =>
      header.filter((name) => roleOf(columnKey(name)) === role),
    );
    const chosen = [columns ?? [], queries, keywords].find((names) => names.length > 0);
    const text = findTextColumns(input, header, chosen, count < 0 ? [] : [count]);
    if (count >= 0) input.notice(`weighting each query by ${quote(header[count])}`);
    return { count, text, totals: new TotalsFilter(input, header, text) };
  };
  for await (const [block, { count, text, totals }] of withPlan(blocks, makePlan)) {
    const { rows, lines } = totals.filter(block);
    const queries = rows.map((row) => textOf(row, text));
    if (count >= 0) {
      yield* toBatch(
        queries,
        rows.map((row, index) => (queries[index] ? toCount(input, row[count], lines[index]) : 0)),
      );
    } else if (queries.length > 0) {
      yield { texts: packTexts(queries) };
    }
  }
}

/** No count means once, and a report's dashes mean never. */
function toCount(input: Input, cell: string, line: number): number {
  if (isEmptyCell(cell)) return cell.includes("-") ? 0 : 1;
  const count = parseCount(cell);
  if (count === undefined) throw lineError(input, line, `${quote(cell)} is not a count`);
  return count;
}

function toBatch(queries: string[], counts: number[]): QueryBatch[] {
  const asked = queries.filter((_, index) => counts[index] > 0);
  return asked.length > 0
    ? [{ texts: packTexts(asked), counts: new Float64Array(counts.filter((count) => count > 0)) }]
    : [];
}
