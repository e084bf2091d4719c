import type { AdSource } from "../../io/read/ad-source.js";
import { RECORD_FORMATS, type RecordFormat } from "../../io/write/records.js";
import { VERDICTS, type Verdict } from "../../screen/verdicts.js";
import { resolveScreening, type ScreenOptions } from "../screen.js";
import type { Tasks } from "../tasks.js";
import { answerFile, chooseFileFormat, type OutputOptions } from "./answer-file.js";

export interface ScreenFileOptions extends ScreenOptions, OutputOptions<RecordFormat> {}

/** How many ads there were, and how many got each verdict. */
export type ScreenSummary = Readonly<Record<"rows" | Verdict, number>>;

export async function screenFile(
  tasks: Tasks,
  source: AdSource,
  options: ScreenFileOptions,
): Promise<ScreenSummary> {
  const format = chooseFileFormat(options, RECORD_FORMATS);
  const { settings, policy } = resolveScreening(tasks.model, options);
  const { rows, counts } = await answerFile(tasks, source, options, {
    task: "screenAndFormat",
    format,
    writer: tasks.verdictWriter(format),
    workOf: (batch, firstRow) => ({ batch, settings, policy, format, firstRow }),
    answers: VERDICTS.length,
  });
  const [allow, review, block] = counts;
  return { rows, allow, review, block };
}
