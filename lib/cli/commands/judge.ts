import type { Command } from "commander";
import { readKeywords } from "../../index.js";
import { formatRecords, formatTables } from "../../io/write/records.js";
import { notice } from "../messages.js";
import { openWith, pick, readOptions, toNumber, withModelFlags } from "../options.js";
import {
  chooseFormat,
  type FileFlags,
  printObject,
  withFileFlags,
  withOutputFlags,
  writingTo,
} from "../output.js";

interface Flags extends FileFlags {
  readonly top?: number;
}

const JUDGMENT_COLUMNS = ["kind", "subject", "item", "grade", "meaning"];

export function addJudging(program: Command): void {
  const depth = ["--top <n>", "how many phrases of each list are judged (default: 10)", toNumber] as const;
  const pool = program
    .command("pool")
    .description("list what all weightings suggest for some keywords, shuffled, for a judge to grade")
    .argument("<keywords>", "a file of keywords")
    .option(...depth);
  withFileFlags(pool).action(printPool);

  const evaluate = program
    .command("eval-suggest")
    .description("score each weighting against graded judgments")
    .argument("<judgments>", "the table that pool prints, with grades from 0 to 3")
    .option(...depth);
  withOutputFlags(withModelFlags(evaluate)).action(printEvaluation);
}

async function printPool(file: string, flags: Flags): Promise<void> {
  const model = openWith(flags);
  const keywords: string[] = [];
  for await (const batch of readKeywords(file, readOptions(flags))) keywords.push(...batch);
  const questions = await model.poolSuggestions(keywords, pick(flags, "top"));
  const sheet = formatRecords(questions, chooseFormat(flags, "csv"), JUDGMENT_COLUMNS);
  await writingTo(flags, [file, flags.model], (output) => output.write(sheet));
}

async function printEvaluation(file: string, flags: Flags): Promise<void> {
  const evaluation = await openWith(flags).evaluateSuggestions(file, { top: flags.top, onNotice: notice });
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
  await writingTo(flags, [file, flags.model], (output) => output.write(formatTables(titled, format)));
}
