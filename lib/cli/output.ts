import { constants } from "node:os";
import { isatty } from "node:tty";
import type { Command } from "commander";
import { outputFormat } from "../io/write/endings.js";
import { formatRecords, RECORD_FORMATS, type RecordFormat } from "../io/write/records.js";
import { type ResultOutput, withResultOutput } from "../io/write/result-output.js";
import { endProgress } from "./messages.js";
import { choice, type InputFlags, type ModelFlags, withInputFlags, withModelFlags } from "./options.js";

export interface OutputFlags<Format extends string = RecordFormat> {
  readonly format?: Format;
  readonly out?: string;
}

export interface FileFlags<Format extends string = RecordFormat>
  extends ModelFlags,
    InputFlags,
    OutputFlags<Format> {}

/** For a command that opens a model, reads a file and prints. */
export function withFileFlags(command: Command, formats?: readonly string[]): Command {
  return withOutputFlags(withInputFlags(withModelFlags(command)), formats);
}

export function withOutputFlags(command: Command, formats: readonly string[] = RECORD_FORMATS): Command {
  return (
    command
      .addOption(choice("--format <name>", "default: a table on a terminal, else JSON", formats))
      .option("-o, --out <file>", "write here, in the format of its extension (default: standard output)")
      // Refuses a wrong ending before any work.
      .hook("preAction", () => void chooseFormat(command.opts(), "json"))
  );
}

/** The format asked for, or that of the output's extension, or a table on a terminal, or else `usual`. */
export function chooseFormat<Format extends string>(
  { format, out }: OutputFlags<Format>,
  usual: Format,
): Format {
  return (outputFormat(out, format) ?? (out === undefined && isatty(1) ? "table" : usual)) as Format;
}

/** Runs work that writes files. A signal then exits in the ordinary way, which removes what is half written. */
export async function exitingOnSignals<T>(work: () => Promise<T>): Promise<T> {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  const exit = (signal: (typeof signals)[number]): never => process.exit(128 + constants.signals[signal]);
  for (const signal of signals) process.on(signal, exit);
  try {
    return await work();
  } finally {
    for (const signal of signals) process.off(signal, exit);
  }
}

/** Runs work that writes to `path`, or without one to standard output, and then clears its progress line. */
export function whileWriting<T>(path: string | undefined, work: () => Promise<T>): Promise<T> {
  return (path === undefined ? work() : exitingOnSignals(work)).finally(endProgress);
}

export function writingTo(
  { out, format }: OutputFlags,
  inputs: readonly (string | undefined)[],
  write: (output: ResultOutput) => Promise<unknown>,
): Promise<void> {
  return whileWriting(out, () => withResultOutput(out, outputFormat(out, format), inputs, write));
}

export function printRecords(
  records: readonly object[],
  flags: OutputFlags,
  inputs: readonly (string | undefined)[],
  columns?: readonly string[],
): Promise<void> {
  return writingTo(flags, inputs, (output) =>
    output.write(formatRecords(records, chooseFormat(flags, "json"), columns)),
  );
}

/** One object: as it is in JSON, and a row for each field otherwise. */
export function printObject(
  object: object,
  flags: OutputFlags,
  inputs: readonly (string | undefined)[],
): Promise<void> {
  const format = chooseFormat(flags, "json");
  if (format.startsWith("json")) return printRecords([object], { ...flags, format: "jsonl" }, inputs);
  const fields = Object.entries(object).filter(([, value]) => value !== undefined);
  const rows = fields.map(([name, value]) => ({
    name,
    value: typeof value === "number" && format === "table" ? `${value}` : value,
  }));
  return printRecords(rows, flags, inputs);
}
