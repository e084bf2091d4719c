import { type Corpus, corpusOf } from "../../classify/training/corpus.js";
import { joinFields } from "../../text/text-batch.js";
import type { Topic } from "./topics.js";

const FIELD_MARK = /(?:^| )\|(?= |$)/;
export const PHRASE_MARK = ", ";

/** A line of the corpus, labelled with a node of some taxonomy. */
export interface LabelledLine {
  readonly line: string;
  readonly node: number;
}

/** A line is an ad, `Headline | description | display URL`, or else a list of products, brands or searches. */
export function isList(line: string): boolean {
  return !FIELD_MARK.test(line);
}

/** A feed ad has no headline. */
export function isFeedAd(line: string): boolean {
  return line.startsWith("|");
}

export function textOfLine(line: string): string {
  const [title, description, url] = line.split(FIELD_MARK).map((field) => field.trim());
  return joinFields({ title, description, url });
}

/** Every line, labelled with the number of its topic. */
export function linesOfTopics(topics: readonly Topic[]): LabelledLine[] {
  return topics.flatMap(({ lines }, node) => lines.map((line) => ({ line, node })));
}

/** Makes each phrase of a list an example of its own, since a real ad names one brand or product and not six. */
export function splitLists(lines: readonly LabelledLine[]): LabelledLine[] {
  return lines.flatMap(({ line, node }) =>
    isList(line) ? line.split(PHRASE_MARK).map((phrase) => ({ line: phrase, node })) : { line, node },
  );
}

export function corpusOfLines(lines: readonly LabelledLine[], nodeCount: number): Corpus {
  const documents = lines.map(({ line, node }) => [textOfLine(line), [node]] as const);
  return corpusOf(documents, nodeCount);
}

export function phrasesOf({ lines }: Topic): string[] {
  return lines.filter(isList).flatMap((list) => list.split(PHRASE_MARK));
}
