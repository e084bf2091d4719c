import type { Command } from "commander";
import { toNumber, withInputFlags, withModelFlags } from "../options.js";
import { withOutputFlags } from "../output.js";

export function addMatch(program: Command): void {
  const command = program
    .command("match")
    .description("rank an inventory of ads for each page")
    .argument("[page...]", "files of HTML or text (default: - for standard input)")
    .requiredOption("--ads <file>", "the inventory, in any supported format")
    .option("--text <text>", "match this one page")
    .option("--top <n>", "how many ads for each page (default: 5)", toNumber)
    .option("--block <category...>", "leave out ads that may lie in or under these")
    .option("--cattax <n>", "--block takes the ids of this IAB taxonomy, as OpenRTB's bcat does", toNumber)
    .option("--term-weight <x>", "the share of the score for shared words (default: 0.2)", toNumber)
    .option("--min-score <x>", "leave out ads that score less (default: 0.02)", toNumber)
    .option("--exact", "score every ad, with no shortlist");
  withOutputFlags(withInputFlags(withModelFlags(command))).action(async (pages, flags) =>
    (await import("../actions/match.js")).match(pages, flags),
  );
}
