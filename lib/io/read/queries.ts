import { isMissingValue } from "../../classify/placeholders.js";
import { packTexts, type TextBatch } from "../../text/text-batch.js";
import { type Input, lineError, quote, type ReadOptions, withInput, withLongHead } from "../bytes/input.js";
import { readLineBlocks } from "../bytes/lines.js";
import type { Source } from "../bytes/source.js";
import { isEmptyCell } from "../tables/cells.js";
import { type ColumnTest, columnKey } from "../tables/columns.js";
import { parseCount } from "../tables/counts.js";
import { parseLines } from "../tables/csv.js";
import { chooseHeader, firstLines, SEPARATORS, startsWithHeader } from "../tables/header.js";
import type { RowBlock } from "../tables/row-block.js";
import { roleOf } from "./ads/column-names.js";
import { type AdTableOptions, adColumnTest, readAdTable, type TableJob } from "./ads/read-ad-table.js";
import { findCountLayout, readCountedLines } from "./headerless-queries.js";

/** Consecutive queries. A batch is never empty. */
export interface QueryBatch {
  texts: TextBatch;
  /** How often each query was asked, above 0. Where this is absent, each counts once. */
  counts?: Float64Array;
}

export interface QueryOptions extends ReadOptions, Omit<AdTableOptions, "labelColumn"> {}

/** Streams a query log: plain lines, queries with counts, or a report. */
export function readQueries(source: Source, options: QueryOptions = {}): AsyncIterable<QueryBatch> {
  return withInput(source, options, async function* (opened) {
    // A log is read whole, so it can wait for enough lines to tell its layout.
    const input = opened.kind === "text" || opened.kind === "delimited" ? await withLongHead(opened) : opened;
    const { columns, countColumn } = options;
    const job: TableJob = {
      columns,
      countColumn,
      reads: "counts",
      prefersKeywords: true,
      flag: "--query-column",
    };
    if (columns?.length || countColumn || !isHeaderless(input, adColumnTest(job)))
      return yield* readQueryTable(input, job);
    const layout = findCountLayout(input);
    yield* layout ? readQueryTable(input, job, readCountedLines(input, layout)) : readPlainLines(input);
  });
}

function isHeaderless(input: Input, isKnown: ColumnTest): boolean {
  const { kind, head } = input;
  if (kind === "lines") return true;
  if (kind !== "text" && kind !== "delimited") return false;
  if (startsWithHeader(head, isKnown)) return false;
  const lines = firstLines(head);
  const parses = parseLines(lines);
  const { parse, index, known, doubtful = index } = chooseHeader(parses, isKnown);
  const names = known > 0 ? parses[parse][index] : [];
  const namesQuery = names.some((name) => /^(query|keyword)$/.test(roleOf(columnKey(name)) ?? ""));
  // The query "keyword" with its count is no header.
  const isHeader = (namesQuery || known > 1) && !/^\s*\d[\d.,]*\s*$/.test(names[names.length - 1]);
  if (kind === "text") return !(isHeader && index === 0 && SEPARATORS[parse] === "\t");
  // Where a later line may be the header instead, the table's reader says so.
  if (isHeader || doubtful > index) return false;
  // A table whose columns we do not know is reported as one, and not read as queries.
  const withSeparator = lines.filter((line) => /[\t,;|]/.test(line));
  return findCountLayout(input) !== undefined || withSeparator.length * 2 <= lines.length;
}

async function* readPlainLines(input: Input): AsyncGenerator<QueryBatch> {
  for await (const { bytes, ends } of readLineBlocks(input)) yield { texts: { bytes, ends } };
}

async function* readQueryTable(
  input: Input,
  job: TableJob,
  blocks?: AsyncGenerator<RowBlock>,
): AsyncGenerator<QueryBatch> {
  for await (const { texts: all, counts: cells, lines } of readAdTable(input, job, blocks)) {
    const counts = all.map((query, i) => {
      if (isMissingValue(query)) return 0;
      return cells ? (query ? toCount(input, cells[i], lines[i]) : 0) : 1;
    });
    const asked = all.filter((_, i) => counts[i] > 0);
    if (asked.length === 0) continue;
    const texts = packTexts(asked);
    yield cells ? { texts, counts: new Float64Array(counts.filter((count) => count > 0)) } : { texts };
  }
}

/** A missing count is 1, and a report's ` --` is 0. */
function toCount(input: Input, cell: string, line: number): number {
  if (isEmptyCell(cell)) return cell.includes("-") ? 0 : 1;
  if (isMissingValue(cell) || /^\s*(-|–|—|na|none)\s*$/i.test(cell)) return 1;
  const count = parseCount(cell);
  if (count === undefined)
    throw lineError(input, line, `${quote(cell)} is not a count; --count-column names another column`);
  return count;
}
