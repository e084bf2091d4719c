import { openSuggester } from "../../api/open-suggester.js";
import { wholeNumber } from "../../check-options.js";
import { JUDGMENT_COLUMNS, readJudgments } from "../../io/read/judgments.js";
import { readKeywords } from "../../io/read/keywords.js";
import { formatRecords, formatTables } from "../../io/write/records.js";
import { LoadedModel } from "../../model/loaded-model.js";
import { evaluateKeywords } from "../../suggest/judge/evaluate.js";
import { poolQuestions } from "../../suggest/judge/pool.js";
import { Rankings } from "../../suggest/judge/rankings.js";
import { type InputFlags, type ModelFlags, readOptions } from "../options.js";
import { chooseFormat, type OutputFlags, printObject, writingTo } from "../output.js";

interface Flags extends ModelFlags, InputFlags, OutputFlags {
  readonly top?: number;
}

function rankingsOf(flags: Flags): Rankings {
  const top = wholeNumber("top", flags.top, 1, 200) ?? 10;
  return new Rankings(openSuggester(LoadedModel.open(flags.model, flags)), top);
}

export async function pool(file: string, flags: Flags): Promise<void> {
  const rankings = rankingsOf(flags);
  const keywords = new Set<string>();
  for await (const batch of readKeywords(file, readOptions(flags)))
    for (const keyword of batch) keywords.add(keyword);
  const sheet = formatRecords(
    poolQuestions(rankings, [...keywords]),
    chooseFormat(flags, "csv"),
    JUDGMENT_COLUMNS,
  );
  await writingTo(flags.out, [file, flags.model], (output) => output.write(sheet));
}

export async function evaluate(file: string, flags: Flags): Promise<void> {
  const evaluation = evaluateKeywords(rankingsOf(flags), await readJudgments(file, readOptions(flags)));
  const format = chooseFormat(flags, "json");
  if (format.startsWith("json")) return printObject(evaluation, flags, [file, flags.model]);

  const { suggestions, senses, matches, contents } = evaluation;
  const tables = {
    suggestions: suggestions.map(({ curve, ...row }) => row),
    "precision at recall": suggestions.map(({ method, curve }) => ({
      method,
      ...Object.fromEntries(curve.map((precision, tenth) => [(tenth / 10).toFixed(1), precision])),
    })),
    senses,
    matches,
    contents,
  };
  const titled = Object.entries(tables).map(([title, rows]) => ({ title, rows }));
  await writingTo(flags.out, [file, flags.model], (output) => output.write(formatTables(titled, format)));
}
