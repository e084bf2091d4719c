import { PATH_SEPARATOR } from "../../taxonomy/category.js";
import { joinFields, packTexts, type TextBatch } from "../../text/text-batch.js";
import { type Input, type ReadOptions, withInput } from "../bytes/input.js";
import { readLines } from "../bytes/lines.js";
import type { Source } from "../bytes/source.js";
import { firstLines, startsWithHeader } from "../tables/header.js";
import { type AdTableOptions, adColumnTest, readAdTable } from "./ads/read-ad-table.js";
import type { DirectoryEntry } from "./directory/entry.js";
import { type DirectoryOptions, directoryPath, openDirectory } from "./directory/open-directory.js";

/** Consecutive documents. A batch is never empty. */
export interface DocumentBatch {
  texts: TextBatch;
  /** Each document's labels as written, at least one: paths joined by ` > `, or ids. */
  labels: string[][];
  /** Each document's cell of flags, if the table has that column. */
  flags: (string | undefined)[];
  /** Each document's line, for messages. */
  lines: number[];
}

export interface DocumentOptions extends ReadOptions, DirectoryOptions, Omit<AdTableOptions, "countColumn"> {}

interface Document {
  readonly text: string;
  readonly labels: string[];
  readonly flags?: string;
  readonly line: number;
}

const FASTTEXT_LABEL = /(?<!\S)__label__(\S+)/g;

/** Streams labelled documents. Rows with no label are left out, and reported. */
export function readDocuments(source: Source, options: DocumentOptions = {}): AsyncIterable<DocumentBatch> {
  return withInput(source, options, async function* (input) {
    const directory = await openDirectory(source, input);
    const fromFile = isFastText(input, options) ? fromFastText : fromTable;
    let unlabelled = 0;
    let firstLine: number | undefined;
    for await (const block of directory ? fromDirectory(directory, options) : fromFile(input, options)) {
      const kept = block.filter(({ labels }) => labels.length > 0);
      unlabelled += block.length - kept.length;
      firstLine ??= block.find(({ labels }) => labels.length === 0)?.line;
      if (kept.length === 0) continue;
      const texts = packTexts(kept.map(({ text }) => text));
      const flags = kept.map((document) => document.flags);
      yield { texts, labels: kept.map(({ labels }) => labels), flags, lines: kept.map(({ line }) => line) };
    }
    if (unlabelled > 0)
      input.notice(
        `left out ${unlabelled} of its rows for lack of a category; the first is line ${firstLine}`,
      );
  });
}

async function* fromTable(
  input: Input,
  { columns, labelColumn, flagColumn }: DocumentOptions,
): AsyncGenerator<Document[]> {
  for await (const { texts, labels = [], flags, lines } of readAdTable(input, {
    columns,
    labelColumn,
    flagColumn,
    reads: "labels",
  }))
    yield texts.map((text, row) => ({ text, labels: labels[row], flags: flags?.[row], line: lines[row] }));
}

function isFastText({ kind, head }: Input, options: DocumentOptions): boolean {
  const hasLabels = firstLines(head).some((line) => line.match(FASTTEXT_LABEL));
  return kind !== "json" && hasLabels && !startsWithHeader(head, adColumnTest(options));
}

/** As in fastText, a label is any word with the prefix, wherever it stands in the line. */
async function* fromFastText(input: Input): AsyncGenerator<Document[]> {
  for await (const lines of readLines(input)) {
    yield lines.map(({ text, line }) => {
      const labels = [...text.matchAll(FASTTEXT_LABEL)].map(([, name]) =>
        name.replaceAll(">", PATH_SEPARATOR),
      );
      return { text: text.replace(FASTTEXT_LABEL, "").trim(), labels: [...new Set(labels)], line };
    });
  }
}

/** Every site is a document, and so is a category's own description. */
async function* fromDirectory(blocks: AsyncIterable<DirectoryEntry[]>, options: DirectoryOptions) {
  for await (const entries of blocks) {
    yield entries.flatMap((entry): Document[] => {
      const label = directoryPath(entry.path, options).join(PATH_SEPARATOR);
      const isDocument = label !== "" && (entry.url !== undefined || entry.description?.trim());
      return isDocument ? [{ text: joinFields(entry), labels: [label], line: entry.line }] : [];
    });
  }
}
