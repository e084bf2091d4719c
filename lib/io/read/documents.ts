import { PATH_SEPARATOR } from "../../taxonomy/category.js";
import { joinFields, packTexts, type TextBatch } from "../../text/text-batch.js";
import { type Input, type ReadOptions, withInput } from "../bytes/input.js";
import { readLineBlocks, splitLines } from "../bytes/lines.js";
import type { Source } from "../bytes/source.js";
import { firstLines, startsWithHeader } from "../tables/header.js";
import { type AdTableOptions, readAdTable } from "./ads/ad-rows.js";
import { knowsAdColumns } from "./ads/text-columns.js";
import { type DirectoryBlock, type DirectoryOptions, directoryPath } from "./directory/entries.js";
import { openDirectory } from "./directory.js";

/** Consecutive documents. A batch is never empty. */
export interface DocumentBatch {
  texts: TextBatch;
  /** Each document's labels as written, at least one: paths joined by ` > `, or ids. */
  labels: string[][];
  /** Each document's line, for messages. */
  lines: number[];
}

export interface DocumentOptions extends ReadOptions, DirectoryOptions, Omit<AdTableOptions, "labels"> {}

interface Documents {
  readonly texts: string[];
  readonly labels?: string[][];
  readonly lines: number[];
}

const FASTTEXT_LABEL = /(?<!\S)__label__(\S+)/g;

/** Streams labelled documents. Rows with no label are left out, and reported. */
export function readDocuments(source: Source, options: DocumentOptions = {}): AsyncIterable<DocumentBatch> {
  return withInput(source, options, async function* (input) {
    let unlabelled = 0;
    let firstUnlabelled = 0;
    for await (const { texts, labels = [], lines } of await openDocuments(source, input, options)) {
      const isLabelled = (_: unknown, index: number) => labels[index].length > 0;
      const kept = lines.filter(isLabelled);
      unlabelled += lines.length - kept.length;
      firstUnlabelled ||= lines.find((line, index) => !isLabelled(line, index)) ?? 0;
      if (kept.length > 0)
        yield { texts: packTexts(texts.filter(isLabelled)), labels: labels.filter(isLabelled), lines: kept };
    }
    if (unlabelled > 0) {
      input.notice(
        `left out ${unlabelled} of its rows for lack of a category; the first is line ${firstUnlabelled}`,
      );
    }
  });
}

async function openDocuments(
  source: Source,
  input: Input,
  options: DocumentOptions,
): Promise<AsyncIterable<Documents>> {
  const directory = await openDirectory(source, input);
  if (directory) return fromDirectory(directory, options);
  const isFastText =
    input.kind !== "json" &&
    firstLines(input.head).some((line) => line.match(FASTTEXT_LABEL)) &&
    !startsWithHeader(input.head, knowsAdColumns(options));
  return isFastText ? readFastText(input) : readAdTable(input, { ...options, labels: true });
}

/** As in fastText, a label is any word with the prefix, wherever it stands in the line. */
async function* readFastText(input: Input): AsyncGenerator<Documents> {
  for await (const block of readLineBlocks(input)) {
    const documents: Required<Documents> = { texts: [], labels: [], lines: [] };
    for (const [index, line] of splitLines(block).entries()) {
      if (line.trim() === "") continue;
      const labels = new Set<string>();
      const text = line.replace(FASTTEXT_LABEL, (_, label: string) => {
        labels.add(label.replaceAll(">", PATH_SEPARATOR));
        return "";
      });
      documents.texts.push(text.trim());
      documents.labels.push([...labels]);
      documents.lines.push(block.firstLine + index);
    }
    yield documents;
  }
}

/** Every site is a document, and so is a category's own description. */
async function* fromDirectory(
  blocks: AsyncIterable<DirectoryBlock>,
  options: DirectoryOptions,
): AsyncGenerator<Documents> {
  for await (const { categories, sites } of blocks) {
    const documents: Required<Documents> = { texts: [], labels: [], lines: [] };
    for (const entry of [...categories.filter(({ description }) => description.trim()), ...sites]) {
      const path = directoryPath(entry.path, options);
      if (path.length === 0) continue;
      documents.texts.push(joinFields(entry));
      documents.labels.push([path.join(PATH_SEPARATOR)]);
      documents.lines.push(entry.line);
    }
    yield documents;
  }
}
