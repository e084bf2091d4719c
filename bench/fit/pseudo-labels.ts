// Refits the constants of pseudo-labelling, on the task of finding each starter topic's IAB category from IAB's names.
// They are fitted on the even topics and scored on the odd ones.
import { STARTER_MODEL } from "../../dist/assets.js";
import { NAME_FIELD_WEIGHTS } from "../../dist/build/starter/name-similarity.js";
import {
  affinity,
  candidatesOfTopics,
  LINE_WEIGHTS,
  pseudoLabel,
  THRESHOLD,
  TOPIC_WEIGHTS,
  type TopicCandidates,
} from "../../dist/build/starter/pseudo-label.js";
import { IAB_SCHEME, readTopics } from "../../dist/build/starter/topics.js";
import { LoadedModel } from "../../dist/model/loaded-model.js";
import { HierarchicalScore, truthOfNodes } from "../../dist/taxonomy/metrics.js";
import { ROOT, type Taxonomy } from "../../dist/taxonomy/taxonomy.js";
import { loadIabNames } from "./data.ts";
import { constantsOf, logLikelihood, mean, ONE_PASS, refit } from "./optimise.ts";

interface Topics {
  readonly taxonomy: Taxonomy;
  /** `truth` is absent if the taxonomy has no place for the topic. */
  readonly topics: (TopicCandidates & { readonly truth?: number })[];
}

async function loadHalves(keep?: (path: readonly string[]) => boolean): Promise<Topics[]> {
  const { context, nodeOf } = await loadIabNames(keep);
  const starter = LoadedModel.open(STARTER_MODEL, {});
  const all = Array.from(candidatesOfTopics(readTopics(), starter.classifier, context), (own) => ({
    ...own,
    truth: nodeOf.get(own.topic.codes[IAB_SCHEME]),
  }));
  starter.close();
  return [0, 1].map((half) => ({
    taxonomy: context.taxonomy,
    topics: all.filter((_, at) => at % 2 === half),
  }));
}

function likelihoodOf({ topics }: Topics): number {
  const reachable = topics.filter(({ nodes, truth }) => nodes.includes(truth ?? ROOT));
  return mean(
    reachable.map(({ nodes, ofTopic, truth }) =>
      logLikelihood(ofTopic.map(affinity), (i) => nodes[i] === truth),
    ),
  );
}

/** Of the lines' pseudo-labels. A line left out costs recall, and one labelled that has no place costs precision. */
function hFOf({ taxonomy, topics }: Topics): number {
  const score = new HierarchicalScore(taxonomy);
  for (const own of topics) {
    const truth = truthOfNodes(taxonomy, own.truth === undefined ? [] : [own.truth]);
    const labelled = pseudoLabel(own);
    for (const line of own.topic.lines.keys()) score.add(labelled[line]?.node ?? ROOT, truth);
  }
  return score.hF;
}

export async function refitPseudoLabels(): Promise<void> {
  const [even, odd] = await loadHalves();
  await refit("Pseudo-labels: a topic's affinity", constantsOf({ TOPIC_WEIGHTS }), {
    objective: () => likelihoodOf(even),
    heldOut: () => ({ "log-likelihood": likelihoodOf(odd), "hF of the lines": hFOf(odd) }),
    rounds: 40,
  });
  await refit(
    "Pseudo-labels: the field weights of a path",
    constantsOf({ NAME_FIELD_WEIGHTS }).filter(({ key }) => ["title", "lead"].includes(key)),
    {
      objective: async () => hFOf((await loadHalves())[0]),
      heldOut: async () => ({ "hF of the lines": hFOf((await loadHalves())[1]) }),
      ...ONE_PASS,
    },
  );

  // A line's truth is its topic's category, so this understates the line's weights, which let a line leave its topic.
  // A threshold is useless where every topic has a place, so about half of IAB's top-level categories are removed.
  const partial = await loadHalves(([top]) => top < "G");
  await refit("Pseudo-labels: a line's weights and the threshold", constantsOf({ LINE_WEIGHTS, THRESHOLD }), {
    objective: () => hFOf(partial[0]),
    heldOut: () => ({
      "hF of the lines, half of IAB": hFOf(partial[1]),
      "hF of the lines, all of IAB": hFOf(odd),
    }),
    rounds: 8,
    minGain: 0.001,
  });
}
