import { type Model, openModel } from "../../api/model.js";
import { wholeNumber } from "../../check-options.js";
import { AdtopicError } from "../../errors.js";
import { ADS_EDITOR_COLUMNS, AdsEditorSheet, type MatchType } from "../../io/write/ads-editor.js";
import { printable } from "../../io/write/escape.js";
import { formatRecords, type RecordFormat } from "../../io/write/records.js";
import type {
  ConceptOptions,
  NoSuggestionReason,
  Sense,
  Suggestion,
  SuggestOptions,
} from "../../suggest/suggestion.js";
import { PATH_SEPARATOR } from "../../taxonomy/category.js";
import { notice } from "../messages.js";
import { type InputFlags, type ModelFlags, readOptions } from "../options.js";
import { chooseFormat, type OutputFlags, printObject, printRecords, writingTo } from "../output.js";

interface SuggestFlags extends ModelFlags, InputFlags, OutputFlags, SuggestOptions {
  readonly keywords?: string;
  readonly sense?: number;
  readonly campaign: string;
  readonly matchType: MatchType;
}

const EXCUSES: Record<NoSuggestionReason, string> = {
  empty: "it is empty",
  "no-known-words": "the model knows none of its words",
  "not-under-category": "it is not used under that category",
  "no-related-phrases": "its documents hold no other phrase",
};
/** Past this many, keywords with nothing to suggest are only counted. */
const MAX_EXCUSES = 10;

export async function suggest(words: readonly string[], flags: SuggestFlags): Promise<void> {
  if (words.length > 0 === (flags.keywords !== undefined))
    throw new AdtopicError("INVALID_OPTION", "give either a keyword or --keywords with a file");
  wholeNumber("sense", flags.sense, 1);
  const model = openModel(flags.model, flags);
  const isOne = words.length > 0;
  const asked = chooseFormat(flags, "json");
  const format = isOne && asked === "json" ? "jsonl" : asked;
  const options = { ...flags, negatives: flags.negatives ?? (format === "csv" || format === "tsv") };
  const { head, item, tail } = layoutOf(format, flags);

  const batches =
    flags.keywords === undefined
      ? [[words.join(" ")]]
      : (await import("../../io/read/keywords.js")).readKeywords(flags.keywords, readOptions(flags));
  await writingTo(flags.out, [flags.keywords, flags.model], async (output) => {
    let count = 0;
    let failures = 0;
    for await (const keywords of batches) {
      let text = count === 0 ? head : "";
      for (const keyword of keywords) {
        const { suggestion, excuse } = suggestOne(model, keyword, options);
        if (excuse && (isOne || suggestion.reason !== "empty") && ++failures <= MAX_EXCUSES)
          notice(`nothing to suggest for ${JSON.stringify(keyword)}: ${excuse}`);
        text += item(suggestion, count++);
      }
      await output.write(text);
    }
    await output.write((count === 0 ? head : "") + tail);
    if (failures > MAX_EXCUSES) notice(`nothing to suggest for ${failures} of ${count} keywords`);
  });
}

function suggestOne(
  model: Model,
  keyword: string,
  options: SuggestFlags,
): { suggestion: Suggestion; excuse?: string } {
  const suggestion = model.suggest(keyword, options);
  const { senses, reason } = suggestion;
  if (reason || options.sense === undefined) return { suggestion, excuse: reason && EXCUSES[reason] };
  return {
    suggestion: { ...suggestion, senses: senses.slice(options.sense - 1, options.sense) },
    excuse: options.sense > senses.length ? `its last sense is number ${senses.length}` : undefined,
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

export function concept(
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
