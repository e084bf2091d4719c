// The block list of `screen` and `match`.
import type { Command } from "commander";
import type { Model } from "../index.js";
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

/** People paste lists of ids and flags. A category's name may hold a comma too, so anything else stays whole. */
export function blockList({ block, cattax }: BlockFlags, model: Model): string[] | undefined {
  const { flags = [] } = model.info();
  const isListed = (entry: string): boolean =>
    /^(?:iab[\d-]+|\d+)$/i.test(entry) || flags.includes(entry.toLowerCase());
  return block?.flatMap((list) => {
    const entries = list.split(",").map((entry) => entry.trim());
    return cattax !== undefined || entries.every(isListed) ? entries : list;
  });
}
