import type { Command } from "commander";
import type { BuildOptions, ModelSummary } from "../../index.js";
import { ANALYZER_NAMES, buildModel, METHOD_NAMES } from "../../index.js";
import { notice, showDownload, showProgress } from "../messages.js";
import {
  choice,
  type InputFlags,
  readOptions,
  toNumber,
  withEngineFlags,
  withInputFlags,
  withLabelFlag,
} from "../options.js";
import { exitingOnSignals } from "../output.js";

interface Flags extends BuildOptions, Pick<InputFlags, "column"> {
  readonly queryColumn?: string[];
  readonly unlabelledColumn?: string[];
}

export function addBuild(program: Command): void {
  const command = program
    .command("build")
    .description("train a model on labelled documents, or on a taxonomy alone")
    .requiredOption("-o, --out <model>", "where to write the model")
    .option("--docs <file...>", "labelled documents")
    .option("--taxonomy <file>", "the categories and their ids; enough without --docs")
    .option("--starter", "add the starter corpus, and use its taxonomy if no other is given")
    .option("--no-starter", "add no pseudo-labelled starter documents to a taxonomy with few labels")
    .option("--flag-column <name>", "their column of flags, for screen (default: flags, if there is one)")
    .option("--mapping <file...>", "the categories' codes in other taxonomies")
    .option("--queries <file...>", "query logs, for expansion and related terms")
    .option("--query-column <name...>", "their columns with the query (default: found by name)")
    .option("--count-column <name>", "their column with its count (default: found by name)")
    .option("--validation <file>", "documents to tune on (default: a split of --docs)")
    .option("--vectors <file>", "word vectors in GloVe or fastText text format (default: built-in English)")
    .option(
      "--vector-words <n>",
      "how many of the commonest words keep their vectors (default: by the kind of model)",
      toNumber,
    )
    .option("--no-vectors", "use no word vectors")
    .option("--thorough", "add a head for a sentence encoder, which classify --thorough needs")
    .option("--encoder <name|folder>", "that encoder, in ONNX (default: Xenova/all-MiniLM-L6-v2)")
    .addOption(choice("--method <name>", "default: auto", METHOD_NAMES))
    .addOption(choice("--analyzer <name>", "default: by the documents' language", ANALYZER_NAMES))
    .option("--min-f <n>", "how many queries must hold a term (default: by the log's size)", toNumber)
    .option("--min-co <n>", "how many must hold a pair of terms (default: by the log's size)", toNumber)
    .option("--max-phrase <n>", "the most words in a suggested phrase (default: 4)", toNumber)
    .option("--unlabelled <file...>", "fresh ads or pages, whose phrases join the concepts")
    .option("--unlabelled-column <name...>", "their columns with the text (default: found by name)")
    .option("--keep-world-and-regional", "keep those branches of a Curlie or DMOZ dump")
    .option("--threads <n>", "default: all cores", toNumber);
  withInputFlags(withEngineFlags(withLabelFlag(command))).action(async (flags: Flags) => {
    const { column, queryColumn: queryColumns, unlabelledColumn: unlabelledColumns, ...options } = flags;
    const summary = await exitingOnSignals(() =>
      buildModel({
        ...options,
        ...readOptions({ ...options, column }),
        queryColumns,
        unlabelledColumns,
        onProgress: showProgress,
        onDownload: showDownload,
      }),
    );
    for (const line of [...report(flags.out, summary), ...reportSecondOpinion(summary)]) notice(line);
  });
}

function report(
  path: string,
  { categories, documents, terms, bytes, alpha, heldOut, queries, associations, flags }: ModelSummary,
): string[] {
  const lines = [
    `wrote ${path}: ${categories} categories, ${documents} documents, ${terms} terms, ${(bytes / 1e6).toFixed(1)} MB`,
  ];
  if (flags) lines.push(`its flags are ${flags.join(", ")}`);
  if (queries) {
    lines.push(
      `${queries.count} queries gave ${associations} associations (min-f ${queries.minF}, min-co ${queries.minCo})`,
    );
  }
  if (!heldOut) {
    return [
      ...lines,
      "chose alpha 0, as no documents could be held out; confidence is not calibrated to this model",
    ];
  }
  const gain = alpha > 0 ? `, against ${heldOut.hFWithoutExpansion.toFixed(3)} at alpha 0` : "";
  return [
    ...lines,
    `chose alpha ${alpha}: hF ${heldOut.hF.toFixed(3)} on ${heldOut.documents} held-out documents${gain}`,
  ];
}

function reportSecondOpinion({ secondOpinion, secondOpinionHeldOut: heldOut }: ModelSummary): string[] {
  if (!secondOpinion) return [];
  const { name, threshold } = secondOpinion;
  if (threshold === 0) return [`${name} did not help on held-out documents, so --thorough will not ask it`];
  const gain = heldOut ? `: held-out hF ${heldOut.hF.toFixed(3)}, against ${heldOut.fastHF.toFixed(3)}` : "";
  return [`--thorough will ask ${name} where the best probability is under ${threshold}${gain}`];
}
