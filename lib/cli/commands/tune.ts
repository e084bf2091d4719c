import type { Command } from "commander";
import { AdtopicError, type Tuning, tuneModel } from "../../index.js";
import { formatRecords, formatTables, type RecordFormat } from "../../io/write/records.js";
import { tuningTables } from "../../io/write/report/tables.js";
import type { Printable } from "../../io/write/table.js";
import { notice, showProgress } from "../messages.js";
import { pick, readOptions } from "../options.js";
import { chooseFormat, exitingOnSignals, withFileFlags } from "../output.js";
import { onLabelledFile, printFindings, type ReportFlags, withLabelledFile } from "../report.js";

interface Flags extends ReportFlags {
  readonly save?: string | true;
  readonly exact?: boolean;
}

export function addTune(program: Command): void {
  const command = withLabelledFile(program.command("tune"))
    .description("sweep min-weight, top-n and alpha on labelled documents")
    .option("--save [model]", "store the best settings, recalibrated, here (default: in --model itself)")
    .option("--exact", "turn off approximate search");
  withFileFlags(command).action(onLabelledFile(run));
}

function run(file: string, flags: Flags): Promise<void> {
  const save = flags.save === true ? flags.model : flags.save;
  if (flags.save !== undefined && !save)
    throw new AdtopicError("INVALID_OPTION", "--save needs a path, as the starter model is never changed");
  return printFindings(file, flags, { output: save }, async () => {
    const tuning = await exitingOnSignals(() =>
      tuneModel(file, {
        ...readOptions(flags),
        ...pick(flags, "model", "engine", "kernel", "inPlace", "labelColumn", "exact"),
        save,
        onProgress: showProgress,
      }),
    );
    if (tuning.saved) {
      const { minWeight, topN, alpha, hF } = tuning.saved;
      notice(
        `wrote ${save} with min-weight ${minWeight}, top-n ${topN} and alpha ${alpha}: hF ${hF.toFixed(3)} on these documents`,
      );
    }
    return {
      text: formatTuning(tuning, chooseFormat(flags, "json")),
      page: ({ tuningReport }, subject) => tuningReport(tuning, subject),
    };
  });
}

function formatTuning(tuning: Tuning, format: RecordFormat): Printable {
  if (format.startsWith("json")) return formatRecords([tuning], "jsonl");
  if (format === "table") return formatTables(Object.values(tuningTables(tuning)));
  const { sweeps, current, best } = tuning;
  const rows = Object.entries({ ...sweeps, current: [current], best: [best] }).flatMap(([sweep, points]) =>
    points.map((point) => ({ sweep, ...point })),
  );
  return formatRecords(rows, format);
}
