import { wholeNumber } from "../../check-options.js";
import type { ClassifyOptions } from "../../classify/options.js";
import type { AdSource } from "../../io/read/ad-source.js";
import { RESULT_FORMATS, type ResultFormat } from "../../io/write/results.js";
import type { Category } from "../../taxonomy/category.js";
import type { Tasks } from "../tasks.js";
import { answerFile, chooseFileFormat, type OutputOptions } from "./answer-file.js";

export interface FileOptions extends ClassifyOptions, OutputOptions<ResultFormat> {
  /** The IAB taxonomy that the format `openrtb` prints. In other formats, 1 adds Content 1.0 to the codes. */
  readonly cattax?: number;
}

export interface FileSummary {
  readonly rows: number;
  /** Each category that is some ad's best, with its number of ads, commonest first. */
  readonly topics: (Category & { readonly count: number })[];
}

export async function classifyFile(
  tasks: Tasks,
  source: AdSource,
  options: FileOptions,
): Promise<FileSummary> {
  const { classifier, taxonomy } = tasks.model;
  const settings = classifier.settings(options);
  const format = chooseFileFormat(options, RESULT_FORMATS);
  const formatting = { format, cattax: wholeNumber("cattax", options.cattax, 1), thorough: options.thorough };
  const { rows, counts } = await answerFile(tasks, source, options, {
    task: "predictAndFormat",
    format,
    writer: tasks.writer(formatting, settings),
    workOf: (batch, firstRow) => ({ batch, settings, formatting, firstRow }),
    answers: taxonomy.size,
  });
  return {
    rows,
    topics: [...counts.keys()]
      .filter((node) => counts[node] > 0)
      .sort((left, right) => counts[right] - counts[left])
      .map((node) => ({ ...taxonomy.category(node), count: counts[node] })),
  };
}
