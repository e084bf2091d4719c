import type { Command } from "commander";
import type { ConceptOptions, Sense, Suggestion, SuggestOptions } from "../../index.js";
import { AdtopicError, type Model, PATH_SEPARATOR, readKeywords, WEIGHTINGS } from "../../index.js";
import {
  ADS_EDITOR_COLUMNS,
  AdsEditorSheet,
  MATCH_TYPES,
  type MatchType,
} from "../../io/write/ads-editor.js";
import { printable } from "../../io/write/escape.js";
import { formatRecords, type RecordFormat } from "../../io/write/records.js";
import type { Printable } from "../../io/write/table.js";
import { notice } from "../messages.js";
import {
  choice,
  type ModelFlags,
  openWith,
  pick,
  readOptions,
  toNumber,
  wholeNumberIn,
  withModelFlags,
} from "../options.js";
import {
  chooseFormat,
  type FileFlags,
  type OutputFlags,
  printObject,
  printRecords,
  withFileFlags,
  withOutputFlags,
  writingTo,
} from "../output.js";

interface SuggestFlags extends FileFlags, SuggestOptions {
  readonly keywords?: string;
  readonly sense?: number;
  readonly campaign: string;
  readonly matchType: MatchType;
}

const REASON_TEXTS: Record<NonNullable<Suggestion["reason"]>, string> = {
  empty: "it is empty",
  "no-known-words": "the model knows none of its words",
  "not-under-category": "it is not used under that category",
  "no-related-phrases": "its documents hold no other phrase",
};
/** Past this many, keywords with nothing to suggest are only counted. */
const MAX_NOTICES = 10;

export function addSuggestion(program: Command): void {
  const suggestCommand = program
    .command("suggest")
    .description("suggest keywords to bid on, sense by sense; as CSV, for Google Ads Editor")
    .argument("[keyword...]", "one keyword, of one or more words")
    .option("--keywords <file>", "a file of keywords, or - for standard input")
    .option("--top <n>", "how many keywords for each sense (default: 10)", toNumber)
    .option("--flat", "give one list over all senses")
    .option("--under <category>", "give one list, for the keyword's use in this part of the tree")
    .option("--sense <n>", "give only this sense, counted from 1", wholeNumberIn(1))
    .addOption(choice("--weighting <name>", "default: auto", WEIGHTINGS))
    .option("--negatives", "add the other senses' keywords as negatives (default: for Ads Editor)")
    .option("--no-negatives", "leave them out")
    .option("--campaign <name>", "the campaign for Ads Editor", "adtopic")
    .addOption(
      choice("--match-type <name>", "of the keywords for Ads Editor", MATCH_TYPES).default("phrase"),
    );
  withFileFlags(suggestCommand).action(suggest);

  const conceptCommand = program
    .command("concept")
    .description("show a concept's content and children")
    .argument("[category]", "a path, a name or an id (default: the root)")
    .option("--top <n>", "how many phrases (default: 20)", toNumber);
  withOutputFlags(withModelFlags(conceptCommand)).action(concept);
}

async function suggest(words: readonly string[], flags: SuggestFlags): Promise<void> {
  if (words.length > 0 === (flags.keywords !== undefined))
    throw new AdtopicError("INVALID_OPTION", "give either a keyword or --keywords with a file");

  const model = openWith(flags);
  const isOne = words.length > 0;
  const asked = chooseFormat(flags, "json");
  const format = isOne && asked === "json" ? "jsonl" : asked;
  const options = { ...flags, negatives: flags.negatives ?? !["table", "json", "jsonl"].includes(format) };
  const { part, tail } = layoutOf(format, flags);

  const batches =
    flags.keywords === undefined ? [[words.join(" ")]] : readKeywords(flags.keywords, readOptions(flags));
  await writingTo(flags, [flags.keywords, flags.model], async (output) => {
    let count = 0;
    let failures = 0;
    for await (const keywords of batches) {
      const suggestions: Suggestion[] = [];
      for (const keyword of keywords) {
        const { suggestion, problem } = suggestOne(model, keyword, options);
        if (problem && (isOne || suggestion.reason !== "empty") && ++failures <= MAX_NOTICES)
          notice(`nothing to suggest for ${JSON.stringify(keyword)}: ${problem}`);
        suggestions.push(suggestion);
      }
      await output.write(part(suggestions, count === 0));
      count += suggestions.length;
    }
    if (count === 0) await output.write(part([], true));
    if (tail) await output.write(tail);
    if (failures > MAX_NOTICES) notice(`nothing to suggest for ${failures} of ${count} keywords`);
  });
}

function suggestOne(
  model: Model,
  keyword: string,
  options: SuggestFlags,
): { suggestion: Suggestion; problem?: string } {
  const suggestion = model.suggest(keyword, pick(options, "top", "flat", "under", "weighting", "negatives"));
  const { senses, reason } = suggestion;
  if (reason || options.sense === undefined) return { suggestion, problem: reason && REASON_TEXTS[reason] };
  return {
    suggestion: { ...suggestion, senses: senses.slice(options.sense - 1, options.sense) },
    problem: options.sense > senses.length ? `its last sense is number ${senses.length}` : undefined,
  };
}

interface Layout {
  /** Consecutive suggestions. The first part has what precedes them too. */
  readonly part: (suggestions: readonly Suggestion[], isFirst: boolean) => Printable;
  readonly tail?: string;
}

function layoutOf(format: RecordFormat, { campaign, matchType }: SuggestFlags): Layout {
  switch (format) {
    case "json":
      return {
        part: (suggestions, isFirst) => (isFirst ? "[" : ",") + JSON.stringify(suggestions).slice(1, -1),
        tail: "]\n",
      };
    case "jsonl":
      return { part: (suggestions) => formatRecords(suggestions, format) };
    case "table":
      return {
        part: (suggestions) =>
          suggestions
            .flatMap(({ keyword, senses }) => senses.map((sense) => tabulate(keyword, sense)))
            .join(""),
      };
    default: {
      const sheet = new AdsEditorSheet(campaign, matchType);
      const rowsOf = ({ keyword: seed, senses }: Suggestion) =>
        senses.flatMap(({ concept, keywords, negatives = [] }) =>
          sheet.rows({
            seed,
            path: concept?.path ?? [],
            keywords: keywords.map(({ text }) => text),
            negatives,
          }),
        );
      return {
        part(suggestions, isFirst) {
          const table = formatRecords(suggestions.flatMap(rowsOf), format, ADS_EDITOR_COLUMNS);
          return isFirst || typeof table !== "string" ? table : table.slice(table.indexOf("\n") + 1);
        },
      };
    }
  }
}

function tabulate(keyword: string, { concept, weight, keywords, negatives = [] }: Sense): string {
  const title = printable(concept ? `${keyword}: ${concept.path.join(PATH_SEPARATOR)}` : keyword);
  const rows = formatRecords(keywords, "table")
    .replace(/^.*\n/, "")
    .replace(/^(?=.)/gm, "  ");
  const rest = negatives.length > 0 ? `  negatives: ${negatives.join(", ")}\n` : "";
  return `${title} (weight ${Number(weight.toFixed(1))})\n${rows}${rest}\n`;
}

function concept(
  category: string | undefined,
  flags: ModelFlags & OutputFlags & ConceptOptions,
): Promise<void> {
  const view = openWith(flags).concept(category, pick(flags, "top"));
  if (chooseFormat(flags, "json").startsWith("json")) return printObject(view, flags, [flags.model]);
  const rows = [
    ...(view.concept ? [{ kind: "concept", text: view.concept.path, documents: view.documents }] : []),
    ...view.content.map((phrase) => ({ kind: "phrase", ...phrase })),
    ...view.children.map(({ path, documents }) => ({ kind: "child", text: path, documents })),
  ];
  return printRecords(rows, flags, [flags.model], ["kind", "text", "score", "documents"]);
}
