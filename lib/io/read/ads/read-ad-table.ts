// The one reader of tables of ads, documents, keywords and queries.

import { listOf } from "../../../arrays.js";
import { requiredText } from "../../../check-options.js";
import { AdtopicError } from "../../../errors.js";
import type { Input } from "../../bytes/input.js";
import { isEmptyCell } from "../../tables/cells.js";
import { type ColumnTest, columnKey, columnsWhere, requireColumn } from "../../tables/columns.js";
import { readTable } from "../../tables/read-table.js";
import { joinBlocks, type RowBlock } from "../../tables/row-block.js";
import { withCreative } from "../openrtb/bids.js";
import { countKeys, idKeys, isAdColumn, isLabelColumn, isMetricColumn, roleOf } from "./column-names.js";
import { findLabelColumns } from "./label-columns.js";
import { textOf } from "./row-text.js";
import { findHandleColumn, isWooCommerceExport, productFilter } from "./shops.js";
import { columnsByRole, findTextColumns } from "./text-columns.js";
import { TOTALS_SAMPLE, TotalsFilter } from "./totals.js";

export interface AdTableOptions {
  /** The columns that hold the text. By default they are found by their names. */
  readonly columns?: readonly string[];
  /** The column that holds the category, or one column for each of its levels. */
  readonly labelColumn?: string | readonly string[];
  /** The column of a query log that says how often each query was asked. */
  readonly countColumn?: string;
  /** The column of documents that lists each one's flags. Default: `flags`, if there is one. */
  readonly flagColumn?: string;
}

export interface TableJob extends AdTableOptions {
  /** What is read beside the text and the id. */
  readonly reads?: "labels" | "counts";
  /** Prefers search terms and keywords to the ads beside them. */
  readonly prefersKeywords?: boolean;
  /** The flag for `columns`, for messages. */
  readonly flag?: string;
}

/** The column that makes a table one of OpenRTB bids. */
const MARKUP = "adm";
/** Records may bring a field late. Up to this many cells are held while a column is missing. */
const MAX_HELD_CELLS = 1_000_000;

/** The test for such a table's header, which also knows the columns that the user names. */
export function adColumnTest({
  columns = [],
  labelColumn,
  countColumn,
  flagColumn,
  reads,
}: TableJob): ColumnTest {
  const named = [...columns, ...listOf(labelColumn), ...listOf(countColumn), ...listOf(flagColumn)].map(
    (name) => columnKey(requiredText("a column's name", name)),
  );
  return (key) =>
    key !== "" &&
    (named.includes(key) ||
      key === MARKUP ||
      isAdColumn(key) ||
      (reads === "counts" && countKeys().includes(key)));
}

/** Streams the data rows with their texts, and their ids, labels and count cells where the table has those. */
export async function* readAdTable(
  input: Input,
  job: TableJob,
  blocks = readTable(input, adColumnTest(job)),
) {
  let previous: ReturnType<typeof findLayout> | undefined;
  for await (const [block, layout] of withLayout(blocks, job, (sample) => findLayout(input, sample, job))) {
    if (layout !== previous) previous?.dataRows?.finish();
    previous = layout;
    const { textOfRow, ids, labels, flags, counts, dataRows } = layout;
    const { header, fields } = block;
    const { rows, lines } = dataRows?.filter(block) ?? block;
    const texts = rows.map((row, i) => textOfRow(row, fields?.[i]));
    yield {
      header,
      rows,
      lines,
      texts: layout.hasEscapedLines ? texts.map((own) => own.replaceAll("\\n", "\n")) : texts,
      ids: ids.length > 0 ? rows.map((row) => firstCell(row, ids)?.trim()) : undefined,
      labels: labels && rows.map((row, i) => labels.labelsOf(row, lines[i])),
      flags: flags < 0 ? undefined : rows.map((row) => row[flags]),
      counts: counts.length > 0 ? rows.map((row) => firstCell(row, counts) ?? row[counts[0]]) : undefined,
    };
  }
  previous?.dataRows?.finish();
}

function findLayout(input: Input, sample: RowBlock, job: TableJob) {
  const { header, fields } = sample;
  const keys = header.map(columnKey);
  // A sheet's best column serves all its rows, and a record has the best of its own.
  const best = (wanted: readonly string[]) =>
    wanted.flatMap((key) => (keys.includes(key) ? keys.indexOf(key) : [])).slice(0, fields ? undefined : 1);
  const handle = findHandleColumn(header);
  const ids = handle >= 0 && !keys.includes("id") ? [handle] : best(idKeys());
  const labels = job.reads === "labels" ? findLabelColumns(input, sample, job.labelColumn) : undefined;
  const chosenCounts = listOf(job.countColumn).map((name) => requireColumn(input, header, [name]));
  const found = job.reads === "counts" ? [chosenCounts, best(countKeys()), findQualifiedCount(header)] : [];
  const counts = found.find((columns) => columns.length > 0) ?? [];
  const ownFlags =
    job.flagColumn === undefined ? keys.indexOf("flags") : requireColumn(input, header, [job.flagColumn]);
  const flags = labels && !labels.all.includes(ownFlags) ? ownFlags : -1;
  const bundle = keys.findIndex((key) => /^(?:app)?bundle(?:id)?$/.test(key));
  const markup = (job.columns?.map(columnKey) ?? []).every((key) => key === MARKUP)
    ? keys.indexOf(MARKUP)
    : -1;
  if (markup >= 0) {
    const others = columnsByRole(keys);
    const textOfRow = (row: readonly string[]): string =>
      withCreative(textOf(row, others, undefined, row[bundle]), row[markup]);
    return { textOfRow, ids, labels, flags, counts };
  }
  const text = findTextColumns(input, sample, {
    chosen: job.columns,
    reserved: [
      ...columnsWhere(header, isLabelColumn),
      ...(labels?.all ?? []),
      ...counts,
      ...ids,
      ...(flags < 0 ? [] : [flags]),
    ],
    flag: job.flag ?? "--column",
    prefersKeywords: job.prefersKeywords,
  });
  const textOfRow = (row: readonly string[], own?: readonly number[]): string =>
    textOf(row, text, own, bundle < 0 ? "" : row[bundle]);
  if (counts.length > 0) input.notice(`weighting each query by ${JSON.stringify(header[counts[0]])}`);
  else if (job.reads === "counts" && header.length > text.all.length)
    input.notice("counting each query once; --count-column names a column of counts");
  // A record is never a total or a variant's row.
  if (fields) return { textOfRow, ids, labels, flags, counts };
  // Rows of variants have text of their own only in columns that the user names.
  const isByProduct = handle >= 0 && !text.all.some((column) => /^(variant|option|image)/.test(keys[column]));
  const dataRows = isByProduct
    ? productFilter(header, handle)
    : new TotalsFilter(input, sample, { text: text.all, id: ids[0], count: counts[0] });
  return {
    textOfRow,
    ids,
    labels,
    flags,
    counts,
    dataRows,
    hasEscapedLines: isWooCommerceExport(sample.rows),
  };
}

/** The first column whose name ends in that of a count, as "Last 28 days Impressions" and "Sum of Impr." do. */
function findQualifiedCount(header: readonly string[]): number[] {
  const isCount = (words: string[], from: number) => {
    const key = columnKey(words.slice(from).join(""));
    return countKeys().includes(key) && !/^(n|weight|freq(uency)?)$/.test(key);
  };
  const column = header.findIndex((name) => {
    const words = name.slice(-100).split(/[\s._]+/);
    return (
      !/word|char| \/ |%/i.test(name.replace(/keyword/i, "")) && words.some((_, from) => isCount(words, from))
    );
  });
  return column < 0 ? [] : [column];
}

function firstCell(row: readonly string[], columns: readonly number[]): string | undefined {
  for (const column of columns) if (!isEmptyCell(row[column])) return row[column];
  return undefined;
}

/** Whether a sheet may have totals, or is known only in part, so that its rows must tell. */
function needsSample(header: readonly string[]): boolean {
  const keys = header.map(columnKey);
  const roles = keys.flatMap((key) => roleOf(key) ?? []);
  const hasTitle = roles.some((role) => ["title", "text", "query"].includes(role));
  return keys.some(isMetricColumn) || (roles.length > 0 && !hasTitle && !keys.every(isAdColumn));
}

/** Pairs each block with its header's layout. Blocks are joined until they have enough rows to find it from. */
async function* withLayout<Layout>(
  blocks: AsyncIterable<RowBlock>,
  { reads }: TableJob,
  find: (sample: RowBlock) => Layout,
): AsyncGenerator<[RowBlock, Layout]> {
  let current: { header: readonly string[]; layout: Layout } | undefined;
  let held: RowBlock | undefined;
  for await (const next of blocks) {
    // The header of records grows. Any other change starts another sheet, or another file of an archive.
    const isSameTable: boolean | undefined =
      held?.header === next.header ||
      (held?.fields && next.fields && held.header.every((name, column) => name === next.header[column]));
    if (held && !isSameTable) yield [held, find(held)];
    const block: RowBlock = held && isSameTable ? joinBlocks(held, next) : next;
    const { header, rows, fields } = block;
    held = undefined;
    if (current?.header !== header) {
      held = block;
      // Ads may come down a slow pipe, and are answered as they come. Reports, documents and logs do not.
      const canWait = reads || (!fields && needsSample(header));
      if (rows.length < (canWait ? TOTALS_SAMPLE : 1)) continue;
      try {
        current = { header, layout: find(block) };
      } catch (error) {
        const isMissing = error instanceof AdtopicError && error.code === "MISSING_COLUMN";
        if (isMissing && fields && rows.length * Math.max(header.length, 10) < MAX_HELD_CELLS) continue;
        throw error;
      }
      held = undefined;
    }
    yield [block, current.layout];
  }
  if (held && held.header.length + held.rows.length > 0) yield [held, find(held)];
}
