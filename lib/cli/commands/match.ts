import type { Command } from "commander";
import { AdtopicError, type MatchOptions, type MatchResult, readPage } from "../../index.js";
import { formatRecords } from "../../io/write/records.js";
import { blockList, withBlockFlags } from "../blocking.js";
import { nameOfFile, notice } from "../messages.js";
import { openWith, pick, readOptions, toNumber } from "../options.js";
import { chooseFormat, type FileFlags, withFileFlags, writingTo } from "../output.js";

interface Flags extends FileFlags, MatchOptions {
  readonly ads: string;
  readonly text?: string;
}

interface PageResult extends MatchResult {
  readonly page?: string;
}

const COLUMNS = "page rank row id score category topic nearness terms similarity text reason".split(" ");
const TABLE_COLUMNS = "page score ad category why".split(" ");
const AD_WIDTH = 44;

export function addMatch(program: Command): void {
  const command = program
    .command("match")
    .description("rank an inventory of ads for each page")
    .argument("[page...]", "files of HTML or text (default: - for standard input)")
    .requiredOption("--ads <file>", "the inventory, in any supported format")
    .option("--text <text>", "match this one page")
    .option("--top <n>", "how many ads for each page (default: 5)", toNumber)
    .option("--term-weight <x>", "the share of the score for shared words (default: 0.2)", toNumber)
    .option("--min-score <x>", "leave out ads that score less (default: 0.02)", toNumber)
    .option("--exact", "score every ad, with no shortlist");
  withFileFlags(
    withBlockFlags(command, "serve only ads that screen would allow under these flags or categories"),
  ).action(match);
}

async function match(files: string[], flags: Flags): Promise<void> {
  const pages = checkPages(files, flags);
  const model = openWith(flags);
  const options = {
    ...pick(flags, "top", "cattax", "termWeight", "minScore", "exact"),
    block: blockList(flags, model),
  };
  // A dry run on an empty inventory, so that bad options fail before the ads are indexed.
  (await model.indexAds([])).match("", options);

  await writingTo(flags, [flags.ads, flags.model, ...pages], async (output) => {
    const inventory = await model.indexAds(flags.ads, readOptions(flags));
    if (inventory.size === 0) throw new AdtopicError("BAD_INPUT", `${nameOfFile(flags.ads)} has no ads`);
    const format = chooseFormat(flags, "jsonl");
    const results: PageResult[] = flags.text === undefined ? [] : [inventory.match(flags.text, options)];
    for (const page of pages) {
      results.push({ page, ...inventory.match(await readPage(page, { onNotice: notice }), options) });
      if (format === "jsonl") await output.write(formatRecords(results.splice(0), format));
    }
    if (format.startsWith("json")) await output.write(formatRecords(results, format));
    else if (format !== "table") await output.write(formatRecords(results.flatMap(rowsOf), format, COLUMNS));
    else {
      const columns = TABLE_COLUMNS.slice(pages.length > 1 ? 0 : 1);
      await output.write(formatRecords(results.flatMap(tableRowsOf), format, columns));
    }
  });
}

function checkPages(files: string[], { text, ads }: Flags): string[] {
  const misuse = (message: string) => new AdtopicError("INVALID_OPTION", message);
  if (text !== undefined && files.length > 0) throw misuse("give pages or --text, not both");
  const pages = text === undefined && files.length === 0 ? ["-"] : files;
  if ([ads, ...pages].filter((file) => file === "-").length > 1)
    throw misuse("standard input can hold the ads or one page, not more");
  const url = pages.find((page) => /^https?:\/\//i.test(page));
  if (url) throw misuse(`adtopic fetches nothing; save ${url} to a file, or pipe it in`);
  return pages;
}

function rowsOf({ page, matches, reason }: PageResult): object[] {
  if (reason) return [{ page, reason }];
  return matches.map(({ category, why, ...ad }, rank) => ({
    ...ad,
    ...why,
    page,
    rank: rank + 1,
    category: category?.path,
    topic: why.topic?.path,
    terms: why.terms.join(" "),
  }));
}

function tableRowsOf({ page, matches, reason }: PageResult): object[] {
  if (reason) return [{ page, ad: `(${reason})` }];
  return matches.map(({ row, id, text, score, category, why: { topic, terms } }, rank) => {
    const ad = [...`${id ?? row}: ${text}`];
    const reasons = [
      topic && `both about ${topic.path.at(-1)}`,
      terms.length > 0 && `both say ${terms.join(", ")}`,
    ];
    return {
      page: rank === 0 ? page : "",
      score,
      ad: ad.length > AD_WIDTH ? `${ad.slice(0, AD_WIDTH - 1).join("")}…` : ad.join(""),
      category: category?.path,
      why: reasons.filter(Boolean).join("; ") || "close in meaning",
    };
  });
}
