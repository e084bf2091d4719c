import { type Corpus, corpusOf } from "../../classify/training/corpus.js";
import { joinFields } from "../../text/text-batch.js";
import type { Topic } from "./topics.js";

const FIELD_MARK = " | ";
const PHRASE_MARK = ", ";

/** A line of the corpus, labelled with a node of some taxonomy. */
export interface LabelledLine {
  readonly line: string;
  readonly node: number;
}

/** A line is an ad, `Headline | description | display URL`, or else a list of products, brands or searches. */
function isList(line: string): boolean {
  return !line.includes(FIELD_MARK);
}

export function textOfLine(line: string): string {
  const [title, description, url] = line.split(FIELD_MARK);
  return joinFields({ title, description, url });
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

/** The phrases of the lists, which stand in for a query log. */
export function searchesOf(topics: readonly Topic[]): string[] {
  return topics.flatMap(({ lines }) => lines.filter(isList).flatMap((list) => list.split(PHRASE_MARK)));
}
