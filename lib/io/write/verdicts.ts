// The results of `screen`, in every format of records.
import type { Screenings, ScreenReason } from "../../screen/screener.js";
import { VERDICTS } from "../../screen/verdicts.js";
import { textAt } from "../../text/text-batch.js";
import type { AdBatch } from "../read/ads.js";
import { printable } from "./escape.js";
import type { RecordFormat } from "./records.js";
import { cellWriter, delimitedHead } from "./results/delimited.js";
import { asArray, asLines, openObject, writeInput } from "./results/json.js";
import { distinctNames, type Layout, type Rows } from "./results/layout.js";
import { AD_WIDTH, shorten } from "./results/terminal.js";
import { layoutWriter, type Writer } from "./results.js";
import { type Cell, type Column, isBinaryFormat } from "./table.js";

export type VerdictRows = Rows & Screenings;

/** `topic`, `confidence` and `words` are the first reason's, and `topics` lists them all. */
const COLUMNS: readonly Column[] = [
  { name: "row", type: "integer" },
  { name: "id", type: "text" },
  { name: "verdict", type: "text" },
  { name: "topic", type: "text" },
  { name: "confidence", type: "decimal" },
  { name: "words", type: "text" },
  { name: "topics", type: "text" },
];
const ALLOWED_JSON = Buffer.from(',"verdict":"allow","reasons":[]');

export function createVerdictWriter(format: RecordFormat): Writer<VerdictRows> {
  if (isBinaryFormat(format)) {
    return {
      head: (batch) => ({ columns: columnsOf(batch?.header ?? []), rows: [] }),
      rows: (results) => ({ rows: Array.from(results.verdicts, (_, index) => rowOf(results, index)) }),
      recycle() {},
      tail: { rows: [] },
    };
  }
  if (format === "table") return layoutWriter(TERMINAL);
  if (format === "json" || format === "jsonl")
    return layoutWriter((format === "json" ? asArray : asLines)(writeObject));
  return layoutWriter(delimitedLayout(format === "csv" ? "," : "\t"));
}

function columnsOf(header: NonNullable<AdBatch["header"]>): Column[] {
  const ours = COLUMNS.map(({ name }) => name);
  return [...COLUMNS, ...distinctNames(header, ours).map((name): Column => ({ name, type: "text" }))];
}

/** From `verdict` to `topics`. */
function cellsOf(verdict: number, reasons: readonly ScreenReason[] = []): Cell[] {
  const [first] = reasons;
  const topics = reasons.map(({ topic }) => topic).join("; ");
  return [
    VERDICTS[verdict],
    first?.topic ?? null,
    first?.confidence ?? null,
    first?.words.join(", ") || null,
    topics || null,
  ];
}

function rowOf({ batch, firstRow, verdicts, reasons }: VerdictRows, index: number): Cell[] {
  const own = batch.cells?.[index].map((text) => text || null) ?? [];
  return [
    firstRow + index,
    batch.ids?.[index] || null,
    ...cellsOf(verdicts[index], reasons.get(index)),
    ...own,
  ];
}

const writeObject: Layout<VerdictRows>["row"] = (out, results, index) => {
  const verdict = results.verdicts[index];
  openObject(out, results, index);
  if (verdict === 0) out.bytes(ALLOWED_JSON);
  else out.text(`,"verdict":"${VERDICTS[verdict]}","reasons":${JSON.stringify(results.reasons.get(index))}`);
  writeInput(out, results, index);
  out.byte(0x7d);
};

function delimitedLayout(separator: "," | "\t"): Layout<VerdictRows> {
  const writeCell = cellWriter(separator);
  const allowed = Buffer.from(separator + cellsOf(0).join(separator));
  return {
    head: (header) => delimitedHead(columnsOf([...header]), separator),
    row(out, { batch, firstRow, verdicts, reasons }, index) {
      out.integer(firstRow + index);
      writeCell(out, batch.ids?.[index]);
      if (verdicts[index] === 0) out.bytes(allowed);
      else for (const cell of cellsOf(verdicts[index], reasons.get(index))) writeCell(out, cell?.toString());
      if (batch.cells) for (const text of batch.cells[index]) writeCell(out, text);
      out.byte(0x0a);
    },
  };
}

const line = (row: string, ad: string, verdict: string, why: string): string =>
  `${[row.padStart(5), ad.padEnd(AD_WIDTH), verdict.padEnd(7), printable(why)].join("  ").trimEnd()}\n`;

const TERMINAL: Layout<VerdictRows> = {
  head: () => line("row", "ad", "verdict", "reasons"),
  row(out, { batch, firstRow, verdicts, reasons }, index) {
    const id = batch.ids?.[index];
    const ad = shorten((id === undefined ? "" : `${id}: `) + textAt(batch.texts, index));
    const why = (reasons.get(index) ?? []).map(
      ({ topic, confidence, words }) =>
        `${topic} ${confidence.toFixed(2)}${words.length > 0 ? ` (${words.join(", ")})` : ""}`,
    );
    out.text(line(String(firstRow + index), ad, VERDICTS[verdicts[index]], why.join("; ")));
  },
};
