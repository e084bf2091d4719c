// What `eval` and `tune` share.

import { basename, resolve } from "node:path";
import type { Command } from "commander";
import { AdtopicError } from "../index.js";
import { withOutput } from "../io/write/output.js";
import type { Printable } from "../io/write/table.js";
import { endProgress, nameOfFile } from "./messages.js";
import { withLabelFlag } from "./options.js";
import { exitingOnSignals, type FileFlags, writingTo } from "./output.js";

export interface ReportFlags extends FileFlags {
  readonly report?: string;
  readonly labelColumn?: string[];
}

/** A result to print, and as an HTML page for `--report`. */
export interface Findings {
  readonly text: Printable;
  page(reports: typeof import("../io/write/report/reports.js"), subject: string): string;
}

export function withLabelledFile(command: Command): Command {
  return withLabelFlag(command)
    .usage("[options] <file>")
    .argument("[file]", "labelled documents that the model was not trained on, or - for standard input")
    .option("--report <file>", "also write an HTML page with plots");
}

/** `--label-column` takes every word after it, so in `--label-column topic ads.csv` the last is the file. */
export function onLabelledFile<Flags extends ReportFlags>(
  run: (file: string, flags: Flags) => Promise<void>,
) {
  return (given: string | undefined, flags: Flags, command: Command): Promise<void> => {
    const file = given ?? (flags.labelColumn?.[1] === undefined ? undefined : flags.labelColumn.pop());
    return run(file ?? command.error("error: missing required argument 'file'"), flags);
  };
}

/**
 * Prints what `measure` finds, and writes the report if one is asked for. Both are opened first, so that a bad
 * path costs no work. `others` are further files that `measure` reads or writes.
 */
export function printFindings(
  file: string,
  { out, format, report, model }: ReportFlags,
  others: { readonly input?: string; readonly output?: string },
  measure: () => Promise<Findings>,
): Promise<void> {
  refuseSharedOutput([out ?? "-", report, others.output]);
  const inputs = [file, model, others.input];
  return writingTo({ out, format }, inputs, (output) => {
    const print = async (): Promise<Findings> => {
      const findings = await measure();
      endProgress();
      await output.write(findings.text);
      return findings;
    };
    if (report === undefined) return print();
    const subject = `${model ? basename(model) : "The starter model"} on ${basename(nameOfFile(file))}`;
    return exitingOnSignals(() =>
      withOutput(report, inputs, async (page) => {
        const findings = await print();
        await page.write(findings.page(await import("../io/write/report/reports.js"), subject));
      }),
    );
  });
}

function refuseSharedOutput(paths: readonly (string | undefined)[]): void {
  const given = paths.filter((path) => path !== undefined);
  const shared = given.find((path, i) => given.slice(0, i).some((other) => resolve(other) === resolve(path)));
  if (shared === undefined) return;
  const name = shared === "-" ? "standard output" : shared;
  throw new AdtopicError("INVALID_OPTION", `two outputs would be written to ${name}`);
}
