import type { Command } from "commander";
import type { ClassifyOptions } from "../../index.js";
import { RESULT_FORMATS, type ResultFormat } from "../../io/write/results.js";
import { type AdFlags, adsOf, progressOf, withAdFlags } from "../ads.js";
import { notice } from "../messages.js";
import { classifyOptions, openWith, pick, readOptions, toNumber, withClassifyFlags } from "../options.js";
import { chooseFormat, type FileFlags, whileWriting, withFileFlags } from "../output.js";

interface Flags extends FileFlags<ResultFormat>, ClassifyOptions, Pick<AdFlags, "text" | "keepColumns"> {
  readonly threads?: number;
  readonly cattax?: number;
}

export function addClassify(program: Command): void {
  const command = withAdFlags(program.command("classify").description("give each ad its categories"))
    .option("--explain", "add the words that decided each prediction")
    .option("--cattax <n>", "the IAB taxonomy that --format openrtb prints", toNumber);
  withFileFlags(withClassifyFlags(command), RESULT_FORMATS).action(classify);
}

async function classify(file: string | undefined, flags: Flags): Promise<void> {
  const ads = adsOf(file, flags);
  const model = openWith(flags);
  if (flags.alpha && !model.info().queries)
    notice("--alpha does nothing, as the model was built without --queries");
  await whileWriting(flags.out, () =>
    model.classifyFile(ads, {
      ...readOptions(flags),
      ...classifyOptions(flags),
      ...pick(flags, "explain", "keepColumns", "cattax"),
      out: flags.out ?? "-",
      format: chooseFormat(flags, "jsonl"),
      onProgress: progressOf(flags),
    }),
  );
}
