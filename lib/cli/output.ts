import { constants } from "node:os";
import { isatty } from "node:tty";
import type { Command } from "commander";
import { type Output, openOutput } from "../io/write/output.js";
import { formatRecords, RECORD_FORMATS, type RecordFormat } from "../io/write/records.js";
import { endProgress } from "./messages.js";
import { choice } from "./options.js";

export interface OutputFlags<Format extends string = RecordFormat> {
  readonly format?: Format;
  readonly out?: string;
}

export function withOutputFlags(command: Command, formats: readonly string[] = RECORD_FORMATS): Command {
  return command
    .addOption(choice("--format <name>", "default: a table on a terminal, else JSON", formats))
    .option("-o, --out <file>", "write here, in the format of its extension (default: standard output)");
}

/** The format asked for, or that of the output's extension, or a table on a terminal, or else `usual`. */
export function chooseFormat<Format extends string>(
  { format, out }: OutputFlags<Format>,
  usual: Format,
): Format {
  const extension = out?.toLowerCase().match(/\.(csv|tsv|jsonl|json)$/)?.[1];
  return (format ?? extension ?? (out === undefined && isatty(1) ? "table" : usual)) as Format;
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

/** Gives `write` the output. A file appears only if all goes well, and never in place of one of the `inputs`. */
export function writingTo(
  path: string | undefined,
  inputs: readonly (string | undefined)[],
  write: (output: Output) => Promise<unknown>,
): Promise<void> {
  const work = async (): Promise<void> => {
    const output = await openOutput(
      path,
      inputs.filter((input) => input !== undefined),
    );
    try {
      await write(output);
      await output.commit();
    } finally {
      endProgress();
      await output.discard();
    }
  };
  return path === undefined ? work() : exitingOnSignals(work);
}

export function printRecords(
  records: readonly object[],
  flags: OutputFlags,
  inputs: readonly (string | undefined)[],
  columns?: readonly string[],
): Promise<void> {
  return writingTo(flags.out, inputs, (output) =>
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
  return printRecords(
    fields.map(([name, value]) => ({ name, value: typeof value === "number" ? String(value) : value })),
    flags,
    inputs,
  );
}
