// The block list of `screen` and `match`.
import type { Command } from "commander";
import { toNumber } from "./options.js";

export interface BlockFlags {
  readonly block?: readonly string[];
  readonly cattax?: number;
}

export function withBlockFlags(command: Command, description: string): Command {
  return command
    .option("--block <topic...>", description)
    .option("--cattax <n>", "--block takes the ids of this IAB taxonomy, as OpenRTB's bcat does", toNumber);
}

/** People paste `bcat` lists. A category's name may hold a comma, but never one with no space after it. */
export function blockList({ block, cattax }: BlockFlags): string[] | undefined {
  return block?.flatMap((list) => list.split(cattax === undefined ? /,(?=[a-z])/i : ","));
}
