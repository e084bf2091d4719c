// Options that several commands share. Ranges are checked by the library.

import { type Command, InvalidArgumentError, Option } from "commander";
import type { AdSourceOptions, ClassifyOptions, OpenOptions, ThoroughOptions } from "../index.js";
import { ENGINE_NAMES, INPUT_FORMATS, type InputFormat, type Model, openModel } from "../index.js";
import { notice, showDownload } from "./messages.js";

export interface ModelFlags extends OpenOptions {
  readonly model?: string;
}

export interface InputFlags {
  readonly column?: string[];
  readonly inputFormat?: InputFormat;
  readonly encoding?: string;
}

export function toNumber(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text)))
    throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

/** A parser for an option that the library never sees, and so cannot check. */
export function wholeNumberIn(min: number, max = Number.POSITIVE_INFINITY): (text: string) => number {
  return (text) => {
    const value = toNumber(text);
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    throw new InvalidArgumentError(
      `It must be a whole number ${Number.isFinite(max) ? `from ${min} to ${max}` : `of at least ${min}`}.`,
    );
  };
}

/** For an option whose second use would otherwise replace the first in silence. */
export function onlyOnce(text: string, previous: string | undefined): string {
  if (previous !== undefined) throw new InvalidArgumentError("It can be given once; put several in a file.");
  return text;
}

export function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices);
}

export function withEngineFlags(command: Command): Command {
  return command
    .addOption(choice("--engine <name>", "default: native if it loads, else ts", ENGINE_NAMES))
    .option("--kernel <name>", "the native engine's instruction set (default: the fastest)");
}

export function withModelFlags(command: Command): Command {
  return withEngineFlags(command.option("-m, --model <file>", "default: the starter model")).option(
    "--in-place",
    "map the model file itself; it must not be rewritten meanwhile",
  );
}

export function withInputFlags(command: Command): Command {
  return command
    .option("--column <name...>", "the columns that hold the text (default: found by name)")
    .addOption(choice("--input-format <name>", "default: found by name and content", INPUT_FORMATS))
    .option("--encoding <name>", "of the same file, such as windows-1251 (default: detected)");
}

export function withThoroughFlags(command: Command): Command {
  return command
    .option("--thorough", "get a sentence encoder's second opinion on doubtful ads")
    .option("--encoder <name|folder>", "a copy of the encoder that the model was built with");
}

export function thoroughOptions(flags: ThoroughOptions): ThoroughOptions {
  return { ...pick(flags, "thorough", "encoder"), onDownload: showDownload };
}

/** V8 would grow it by 30 MiB over a long run. That saves time, but none while the encoder sets the pace. */
async function holdYoungGeneration(command: Command): Promise<void> {
  if (command.opts().thorough) (await import("node:v8")).setFlagsFromString("--semi-space-growth-factor=1");
}

/** For a command that runs the classifier over many ads. */
export function withJobFlags(command: Command): Command {
  return withThoroughFlags(command)
    .hook("preAction", holdYoungGeneration)
    .option("--language <code>", "the ads' language, such as de (default: found for each ad)")
    .option("--threads <n>", "default: all cores, for large inputs", toNumber);
}

export function withClassifyFlags(command: Command): Command {
  return withJobFlags(command)
    .option("--top <n>", "how many categories to give (default: 1)", toNumber)
    .option("--min-confidence <x>", "climb to the deepest category this sure, or give none", toNumber)
    .option("--alpha <x>", "the expanded ad's share of the score (default: the model's)", toNumber)
    .option("--min-weight <x>", "expand terms with this share of the ad's largest weight", toNumber)
    .option("--top-n <n>", "how many associations of a term to use", toNumber)
    .option("--exact", "turn off approximate search");
}

/** The library refuses options that a call does not have, so each call gets its own flags alone. */
export function pick<Flags, Name extends keyof Flags>(flags: Flags, ...names: Name[]): Pick<Flags, Name> {
  return Object.fromEntries(names.map((name) => [name, flags[name]])) as Pick<Flags, Name>;
}

export function openWith(flags: ModelFlags, path = flags.model): Model {
  return openModel(path, pick(flags, "engine", "kernel", "inPlace"));
}

/** How to read the input, with notices going to standard error. */
export function readOptions({ column, inputFormat, encoding }: InputFlags): AdSourceOptions {
  return { columns: column, inputFormat, encoding, onNotice: notice };
}

export function classifyOptions(flags: ClassifyOptions & ThoroughOptions & { threads?: number }) {
  const ranking = pick(flags, "top", "minConfidence", "alpha", "minWeight", "topN", "exact", "language");
  return { ...ranking, ...thoroughOptions(flags), threads: flags.threads };
}

export function withLabelFlag(command: Command): Command {
  return command.option(
    "--label-column <name...>",
    "the column that holds the category, or one for each level",
  );
}
