import type { Command } from "commander";
import type { ConceptOptions, Sense, Suggestion, SuggestOptions } from "../../index.js";
import {
  AdtopicError,
  type Model,
  openModel,
  PATH_SEPARATOR,
  readKeywords,
  WEIGHTINGS,
} from "../../index.js";
import {
  ADS_EDITOR_COLUMNS,
  AdsEditorSheet,
  MATCH_TYPES,
  type MatchType,
} from "../../io/write/ads-editor.js";
import { printable } from "../../io/write/escape.js";
import { formatRecords, type RecordFormat } from "../../io/write/records.js";
import { notice } from "../messages.js";
import {
  choice,
  libraryOptions,
  type ModelFlags,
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
    .option("--negatives", "add the other senses' keywords as negatives (default: in CSV and TSV)")
    .option("--no-negatives", "leave them out")
    .option("--campaign <name>", "the campaign in CSV and TSV", "adtopic")
    .addOption(
      choice("--match-type <name>", "of the keywords in CSV and TSV", MATCH_TYPES).default("phrase"),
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

  const model = openModel(flags.model, flags);
  const isOne = words.length > 0;
  const asked = chooseFormat(flags, "json");
  const format = isOne && asked === "json" ? "jsonl" : asked;
  const options = { ...flags, negatives: flags.negatives ?? (format === "csv" || format === "tsv") };
  const { head, item, tail } = layoutOf(format, flags);

  const batches =
    flags.keywords === undefined ? [[words.join(" ")]] : readKeywords(flags.keywords, libraryOptions(flags));
  await writingTo(flags.out, [flags.keywords, flags.model], async (output) => {
    let count = 0;
    let failures = 0;
    for await (const keywords of batches) {
      let text = count === 0 ? head : "";
      for (const keyword of keywords) {
        const { suggestion, problem } = suggestOne(model, keyword, options);
        if (problem && (isOne || suggestion.reason !== "empty") && ++failures <= MAX_NOTICES)
          notice(`nothing to suggest for ${JSON.stringify(keyword)}: ${problem}`);
        text += item(suggestion, count++);
      }
      await output.write(text);
    }
    await output.write((count === 0 ? head : "") + tail);
    if (failures > MAX_NOTICES) notice(`nothing to suggest for ${failures} of ${count} keywords`);
  });
}

function suggestOne(
  model: Model,
  keyword: string,
  options: SuggestFlags,
): { suggestion: Suggestion; problem?: string } {
  const suggestion = model.suggest(keyword, options);
  const { senses, reason } = suggestion;
  if (reason || options.sense === undefined) return { suggestion, problem: reason && REASON_TEXTS[reason] };
  return {
    suggestion: { ...suggestion, senses: senses.slice(options.sense - 1, options.sense) },
    problem: options.sense > senses.length ? `its last sense is number ${senses.length}` : undefined,
  };
}

interface Layout {
  readonly head: string;
  readonly item: (suggestion: Suggestion, place: number) => string;
  readonly tail: string;
}

function layoutOf(format: RecordFormat, { campaign, matchType }: SuggestFlags): Layout {
  switch (format) {
    case "json":
      return {
        head: "[",
        item: (suggestion, place) => (place > 0 ? "," : "") + JSON.stringify(suggestion),
        tail: "]\n",
      };
    case "jsonl":
      return { head: "", item: (suggestion) => formatRecords([suggestion], format), tail: "" };
    case "table":
      return {
        head: "",
        item: ({ keyword, senses }) => senses.map((sense) => tabulate(keyword, sense)).join(""),
        tail: "",
      };
    default: {
      const sheet = new AdsEditorSheet(campaign, matchType);
      const head = formatRecords([], format, ADS_EDITOR_COLUMNS);
      const item = ({ keyword: seed, senses }: Suggestion): string => {
        const rows = senses.flatMap(({ concept, keywords, negatives = [] }) =>
          sheet.rows({
            seed,
            path: concept?.path ?? [],
            keywords: keywords.map(({ text }) => text),
            negatives,
          }),
        );
        return formatRecords(rows, format, ADS_EDITOR_COLUMNS).slice(head.length);
      };
      return { head, item, tail: "" };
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
  const view = openModel(flags.model, flags).concept(category, flags);
  if (chooseFormat(flags, "json").startsWith("json")) return printObject(view, flags, [flags.model]);
  const rows = [
    ...(view.concept ? [{ kind: "concept", text: view.concept.path, documents: view.documents }] : []),
    ...view.content.map((phrase) => ({ kind: "phrase", ...phrase })),
    ...view.children.map(({ path, documents }) => ({ kind: "child", text: path, documents })),
  ];
  return printRecords(rows, flags, [flags.model], ["kind", "text", "score", "documents"]);
}
