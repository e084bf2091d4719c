// The head of the starter's topics. For the default encoder it ships ready, so that the starter model builds without one.
import { readFileSync } from "node:fs";
import { range } from "../../arrays.js";
import { TOPIC_HEAD } from "../../assets.js";
import { classMeans, HEAD, trainHead, widthOf } from "../../classify/second-opinion/head.js";
import { type EncoderSpec, isSameEncoder } from "../../encoder/spec.js";
import { addVector, createVectors, dotVector, setVector, type Vectors } from "../../sparse/int8-vectors.js";
import { topKBy } from "../../sparse/top-k.js";
import { decode } from "../../storage/container.js";
import { linesOfTopics, textOfLine } from "../starter/corpus-lines.js";
import { lineageOfId } from "../starter/topic-model.js";
import { type Topic, topicId } from "../starter/topics.js";
import type { Embedder } from "./embedder.js";

/** What `TOPIC_HEAD` holds. */
export interface StoredHead {
  readonly encoder: EncoderSpec;
  readonly ids: readonly string[];
  readonly vectors: Vectors;
}

const RIVALS = 24;

export function readStoredHead(): StoredHead {
  return decode(new Uint8Array(readFileSync(TOPIC_HEAD)).buffer) as StoredHead;
}

/** A vector for each topic. Another encoder than the default learns from about `maxLines` lines of each. */
export async function topicHead(
  topics: readonly Topic[],
  embedder: Embedder,
  maxLines: number,
): Promise<Vectors> {
  const { encoder, ids, vectors } = readStoredHead();
  if (!isSameEncoder(encoder, embedder.spec)) {
    const sampled = topics.map(({ lines, ...topic }) => {
      const step = Math.max(1, Math.round(lines.length / maxLines));
      return { ...topic, lines: lines.filter((_, at) => at % step === 0) };
    });
    return trainTopicHead(sampled, embedder);
  }
  const head = createVectors(topics.length, widthOf(vectors));
  const vector = new Float32Array(widthOf(vectors));
  for (const [topic, { id }] of topics.entries()) {
    // A topic that is newer than the file takes its nearest ancestor's vector.
    const stored = Math.max(...lineageOfId(id).map((own) => ids.indexOf(own)));
    if (stored < 0) continue;
    addVector(vector.fill(0), vectors, stored, 1);
    setVector(head, topic, vector);
  }
  return head;
}

export async function trainTopicHead(topics: readonly Topic[], embedder: Embedder): Promise<Vectors> {
  const lines = linesOfTopics(topics);
  const embeddings = await embedder.embed(lines.map(({ line }) => textOfLine(line)));
  const labelled = lines.map(({ node }, at) => ({ embedding: embeddings[at], labels: [node] }));
  const means = classMeans(labelled, {
    vectors: createVectors(topics.length, embeddings[0].length),
    weight: 0,
  });
  const every = range(topics.length);
  const examples = labelled.map((example) => ({
    ...example,
    rivals: topKBy(every, (topic) => dotVector(example.embedding, means, topic), RIVALS),
  }));
  const ids = topics.map(({ id }) => id);
  // A top-level topic gets -1, which is `ROOT`.
  return trainHead(
    examples,
    means,
    topics.map(({ path }) => ids.indexOf(topicId(path.slice(0, -1)))),
    HEAD.topicCost,
  );
}
