import type { Command } from "commander";
import { MATCH_TYPES } from "../../io/write/ads-editor.js";
import { WEIGHTINGS } from "../../suggest/suggestion.js";
import { choice, toNumber, withInputFlags, withModelFlags } from "../options.js";
import { withOutputFlags } from "../output.js";

export function addSuggestion(program: Command): void {
  const actions = () => import("../actions/suggest.js");

  const suggest = program
    .command("suggest")
    .description("suggest keywords to bid on, sense by sense; as CSV, for Google Ads Editor")
    .argument("[keyword...]", "one keyword, of one or more words")
    .option("--keywords <file>", "a file of keywords, or - for standard input")
    .option("--top <n>", "how many keywords for each sense (default: 10)", toNumber)
    .option("--flat", "give one list over all senses")
    .option("--under <category>", "give one list, for the keyword's use in this part of the tree")
    .option("--sense <n>", "give only this sense, counted from 1", toNumber)
    .addOption(choice("--weighting <name>", "default: auto", WEIGHTINGS))
    .option("--negatives", "add the other senses' keywords as negatives (default: in CSV and TSV)")
    .option("--no-negatives", "leave them out")
    .option("--campaign <name>", "the campaign in CSV and TSV", "adtopic")
    .addOption(
      choice("--match-type <name>", "of the keywords in CSV and TSV", MATCH_TYPES).default("phrase"),
    );
  withOutputFlags(withInputFlags(withModelFlags(suggest))).action(async (words, flags) =>
    (await actions()).suggest(words, flags),
  );

  const concept = program
    .command("concept")
    .description("show a concept's content and children")
    .argument("[category]", "a path, a name or an id (default: the root)")
    .option("--top <n>", "how many phrases (default: 20)", toNumber);
  withOutputFlags(withModelFlags(concept)).action(async (category, flags) =>
    (await actions()).concept(category, flags),
  );
}
