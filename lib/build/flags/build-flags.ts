// A build's flags: the starter corpus's, if it is used, and those that the user's documents name.
import { appendTo, range } from "../../arrays.js";
import type { Flags } from "../../classify/flags/flags.js";
import { type FlagLabels, type Platt, trainFlags } from "../../classify/flags/train-flags.js";
import { Random } from "../../random.js";
import { STARTER_FLAGS } from "../../screen/starter-flags.js";
import { MatrixBuilder, type SparseMatrix } from "../../sparse/csr.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";
import { concatTexts, FIELD_SEPARATOR, packTexts, type TextBatch } from "../../text/text-batch.js";
import type { Vocabulary } from "../../text/vocabulary.js";
import { nodesOfTopics } from "../starter/label-corpus.js";
import type { Topic } from "../starter/topics.js";
import { type FlagExample, flagsOfTopics, readFlagExamples, topicExamples } from "./starter-flags.js";

// Refitted by bench/fit/flags.ts.
/** Against 1 for an ad of starter/flags, or a user's document. */
export const EXAMPLE_WEIGHTS = { phrase: 0.7, phraseInAd: 0.1, topics: 0.18 };
/** Where the classes are the starter's topics, and where the words must decide alone. */
export const STACKED = { slope: 6, intercept: -2.7, topicWeight: 3.9 };
export const ALONE: Platt = { slope: 7.2, intercept: -1.2 };

/** The user's documents, each with its flags, or nothing where its file has no column for them. */
export interface FlaggedDocuments {
  readonly texts: TextBatch;
  readonly flags: readonly (readonly string[] | undefined)[];
}

type WeightedExample = FlagExample & { readonly weight: number; readonly bigramCount: number };

export function buildFlags(
  vocabulary: Vocabulary,
  documents: FlaggedDocuments,
  topics: readonly Topic[] | undefined,
  taxonomy: Taxonomy,
): Flags | undefined {
  const ownNames = new Set(documents.flags.flatMap((flags) => flags ?? []));
  const starterNames = topics ? Object.keys(STARTER_FLAGS) : [];
  const names = [...new Set([...starterNames, ...[...ownNames].sort()])];
  if (names.length === 0) return undefined;

  const written = topics ? starterExamples(topics) : [];
  const own = ownNames.size > 0 ? documents.flags : [];
  const nodes = topics && nodesOfTopics(topics, taxonomy);
  const labels = names.map((name): FlagLabels => {
    const isCalibrated = starterNames.includes(name);
    const [positives, negatives]: number[][] = [[], []];
    for (let at = 0; isCalibrated && at < written.length; at++)
      (written[at].flags.includes(name) ? positives : negatives).push(at);
    // Documents say nothing of a flag that none of them has.
    for (let at = 0; ownNames.has(name) && at < own.length; at++)
      if (own[at]) (own[at]?.includes(name) ? positives : negatives).push(written.length + at);
    return { name, positives, negatives, isCalibrated, platt: isCalibrated && nodes ? STACKED : ALONE };
  });
  const examples = {
    texts: concatTexts([
      packTexts(written.map(({ text }) => text)),
      ...(own.length > 0 ? [documents.texts] : []),
    ]),
    weights: [...written.map(({ weight }) => weight), ...own.map(() => 1)],
    bigramCounts: [...written.map(({ bigramCount }) => bigramCount), ...own.map(() => 1)],
    lookAlikes: written.flatMap(({ isPhrase, flags }, at) => (isPhrase && flags.length === 0 ? at : [])),
  };
  return {
    ...trainFlags(vocabulary, examples, labels),
    topicShares: sharesOfNodes(nodes ? flagsOfTopics(topics) : [], nodes ?? [], names, taxonomy),
    topicWeight: STACKED.topicWeight,
  };
}

function starterExamples(topics: readonly Topic[]): WeightedExample[] {
  const weigh = (example: FlagExample, weight: number, hasBigrams: boolean): WeightedExample => ({
    ...example,
    weight: example.isPhrase ? weight * EXAMPLE_WEIGHTS.phrase : weight,
    bigramCount: hasBigrams ? (example.isPhrase ? 3 : 1) : 0,
  });
  const [ofFlags, ofTopics] = [readFlagExamples(), topicExamples(topics)];
  // Data augmentation: a phrase must also decide inside an ad that is about something else.
  const innocent = ofTopics.filter(
    ({ text, flags }) => flags.length === 0 && text.startsWith(FIELD_SEPARATOR),
  );
  const random = new Random(0);
  const inAds = ofFlags
    .filter(({ isPhrase }) => isPhrase)
    .map(({ text, flags }) => ({ text: text + innocent[random.below(innocent.length)].text, flags }));
  return [
    ...ofFlags.map((example) => weigh(example, 1, true)),
    ...inAds.map((example) => weigh(example, EXAMPLE_WEIGHTS.phraseInAd, false)),
    ...ofTopics.map((example) => weigh(example, EXAMPLE_WEIGHTS.topics, example.flags.length > 0)),
  ];
}

/** A class may stand for several topics, of which only some raise a flag. */
function sharesOfNodes(
  flagsOfTopic: ReturnType<typeof flagsOfTopics>,
  nodes: readonly number[],
  names: readonly string[],
  { size }: Taxonomy,
): SparseMatrix {
  const lists = new Map<number, (readonly string[])[]>();
  for (const [topic, node] of nodes.entries()) appendTo(lists, node, flagsOfTopic[topic] ?? []);
  const builder = new MatrixBuilder();
  for (const own of range(size).map((node) => lists.get(node) ?? [])) {
    for (const [flag, name] of names.entries()) {
      const raising = own.filter((flags) => flags.includes(name)).length;
      if (raising > 0) builder.add(flag, raising / own.length);
    }
    builder.endRow();
  }
  return builder.finish(names.length);
}
