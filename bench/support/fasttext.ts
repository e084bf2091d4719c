// The speed peer: Debian's fasttext in its fast mode, given text that is already lowercased and split.
import { existsSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { type Command, seconds } from "./commands.js";
import { cached } from "./paths.js";
import type { Workload } from "./workload.js";

const FAST_MODE = "-loss hs -dim 100 -epoch 25 -lr 0.5 -wordNgrams 2 -bucket 200000 -verbose 0".split(" ");

function split(text: string): string {
  return (
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(" ") ?? ""
  );
}

export function trainCommand(workload: Workload): Command {
  const prefix = cached(`${workload.name}.fasttext`);
  const lines = workload
    .documents("train")
    .map(([category, text]) => `__label__${category.replace(/\s/g, "_")} ${split(text)}\n`);
  writeFileSync(`${prefix}.train`, lines.join(""));
  return [
    "fasttext",
    "supervised",
    "-input",
    `${prefix}.train`,
    "-output",
    prefix,
    "-thread",
    String(availableParallelism()),
    ...FAST_MODE,
  ];
}

export function predictCommand(workload: Workload, file: string = workload.adsFile("split", split)): Command {
  const model = cached(`${workload.name}.fasttext.bin`);
  if (!existsSync(model)) seconds(trainCommand(workload));
  return ["fasttext", "predict", model, file, "1"];
}
