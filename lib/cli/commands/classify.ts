import { existsSync } from "node:fs";
import { isatty } from "node:tty";
import type { Command } from "commander";
import { AdtopicError, type ClassifyOptions } from "../../index.js";
import { RESULT_FORMATS, type ResultFormat } from "../../io/write/results.js";
import { notice, showProgress } from "../messages.js";
import {
  classifyOptions,
  onlyOnce,
  openWith,
  pick,
  readOptions,
  toNumber,
  withClassifyFlags,
} from "../options.js";
import { chooseFormat, type FileFlags, whileWriting, withFileFlags } from "../output.js";

interface Flags extends FileFlags<ResultFormat>, ClassifyOptions {
  readonly text?: string;
  readonly threads?: number;
  readonly keepColumns?: boolean;
  readonly cattax?: number;
}

export function addClassify(program: Command): void {
  const command = program
    .command("classify")
    .description("give each ad its categories")
    .argument("[file]", "ads in any supported format (default: - for standard input)")
    .option("--text <text>", "classify this one ad", onlyOnce)
    .option("--explain", "add the words that decided each prediction")
    .option("--keep-columns", "repeat the input's own columns beside the results")
    .option("--cattax <n>", "the IAB taxonomy that --format openrtb prints", toNumber);
  withFileFlags(withClassifyFlags(command), RESULT_FORMATS).action(classify);
}

async function classify(file: string | undefined, flags: Flags): Promise<void> {
  if (flags.text !== undefined && file !== undefined)
    throw new AdtopicError("INVALID_OPTION", "give a file or --text, not both");
  const lastColumn = flags.column?.slice(1).at(-1);
  if (file === undefined && lastColumn?.includes(".") && existsSync(lastColumn))
    throw new AdtopicError("INVALID_OPTION", `--column took ${lastColumn} for a column; put the file first`);
  const model = openWith(flags);
  if (flags.alpha && !model.info().queries)
    notice("--alpha does nothing, as the model was built without --queries");
  await whileWriting(flags.out, () =>
    model.classifyFile(flags.text === undefined ? (file ?? "-") : [flags.text], {
      ...readOptions(flags),
      ...classifyOptions(flags),
      ...pick(flags, "explain", "keepColumns", "cattax"),
      out: flags.out ?? "-",
      format: chooseFormat(flags, "jsonl"),
      // No progress line while results print to the terminal, where the two would mix.
      onProgress: flags.out === undefined && isatty(1) ? undefined : (rows) => showProgress(`${rows} ads`),
    }),
  );
}
