// The input of a command that answers each ad.
import { existsSync } from "node:fs";
import { isatty } from "node:tty";
import type { Command } from "commander";
import { AdtopicError } from "../index.js";
import { showProgress } from "./messages.js";
import { onlyOnce } from "./options.js";

export interface AdFlags {
  readonly text?: string;
  readonly keepColumns?: boolean;
  readonly column?: readonly string[];
  readonly block?: readonly string[];
  readonly out?: string;
}

export function withAdFlags(command: Command): Command {
  return command
    .argument("[file]", "ads in any supported format (default: - for standard input)")
    .option("--text <text>", `${command.name()} this one ad`, onlyOnce)
    .option("--keep-columns", "repeat the input's own columns beside the results");
}

export function adsOf(file: string | undefined, flags: AdFlags): string | string[] {
  if (flags.text !== undefined && file !== undefined)
    throw new AdtopicError("INVALID_OPTION", "give a file or --text, not both");
  // An option that takes several values also takes a file that follows it.
  for (const [option, value] of [
    ["column", "column"],
    ["block", "topic"],
  ] as const) {
    const last = flags[option]?.slice(1).at(-1);
    if (file === undefined && last?.includes(".") && existsSync(last))
      throw new AdtopicError("INVALID_OPTION", `--${option} took ${last} for a ${value}; put the file first`);
  }
  return flags.text === undefined ? (file ?? "-") : [flags.text];
}

/** No progress line while results print to the terminal, where the two would mix. */
export function progressOf({ out }: AdFlags): ((rows: number) => void) | undefined {
  return out === undefined && isatty(1) ? undefined : (rows) => showProgress(`${rows} ads`);
}
