import type { Command } from "commander";
import type { EvaluateOptions, Evaluation } from "../../index.js";
import { formatRecords, formatTables, type RecordFormat } from "../../io/write/records.js";
import { evaluationTables, summaryOf, TABLE_NAMES, type TableName } from "../../io/write/report/tables.js";
import type { Printable } from "../../io/write/table.js";
import { showProgress } from "../messages.js";
import { choice, classifyOptions, openWith, pick, readOptions, withClassifyFlags } from "../options.js";
import { chooseFormat, withFileFlags } from "../output.js";
import { onLabelledFile, printFindings, type ReportFlags, withLabelledFile } from "../report.js";

interface Flags extends ReportFlags, Omit<EvaluateOptions, "inputFormat" | "labelColumn"> {
  readonly taxonomy?: string;
  readonly table?: TableName;
}

/** How many confusions and categories a terminal shows. */
const LISTED = 10;

export function addEval(program: Command): void {
  const command = withLabelledFile(program.command("eval"))
    .description("measure a model on labelled documents")
    .option("--taxonomy <file>", "the labels' taxonomy, if it is one that the model has codes in")
    .option("--scheme <name>", "which of the model's codes those are (default: found from the taxonomy)")
    .addOption(choice("--table <name>", "print only this table, in full", TABLE_NAMES));
  withFileFlags(withClassifyFlags(command)).action(onLabelledFile(run));
}

async function run(file: string, flags: Flags): Promise<void> {
  const model = openWith(flags);
  await printFindings(file, flags, { input: flags.taxonomy }, async () => {
    const evaluation = await model.evaluate(file, {
      ...readOptions(flags),
      ...classifyOptions(flags),
      ...pick(flags, "labelColumn", "taxonomy", "scheme"),
      onProgress: (documents) => showProgress(`${documents} documents`),
    });
    return {
      text: formatEvaluation(evaluation, chooseFormat(flags, "json"), flags.table),
      page: ({ evaluationReport }, subject) => evaluationReport(evaluation, subject),
    };
  });
}

function formatEvaluation(evaluation: Evaluation, format: RecordFormat, table?: TableName): Printable {
  if (table && table !== "summary") return formatRecords(evaluation[table], format);
  if (format.startsWith("json")) return formatRecords([table ? summaryOf(evaluation) : evaluation], "jsonl");
  if (format === "table" && !table) return formatTables(Object.values(evaluationTables(evaluation, LISTED)));
  return formatRecords([summaryOf(evaluation)], format);
}
