import { readFileSync } from "node:fs";
import { Tokenizer } from "@huggingface/tokenizers";
import { InferenceSession, Tensor } from "onnxruntime-node";
import { norm } from "../sparse/int8-vectors.js";
import type { LocalEncoder } from "./locate.js";
import type { Pooling } from "./spec.js";

const TOKEN_STATES = ["last_hidden_state", "token_embeddings"];

/** Loads an encoder on one core, and gives a function from a text to its unit embedding. */
export async function openSession({
  spec: { pooling, prefix, maxTokens },
  onnxPath,
  tokenizerPath,
}: LocalEncoder): Promise<(text: string) => Promise<Float32Array>> {
  const tokenizer = new Tokenizer(JSON.parse(readFileSync(tokenizerPath, "utf8")), {});
  const session = await InferenceSession.create(onnxPath, { intraOpNumThreads: 1, logSeverityLevel: 4 });
  const { inputNames, outputNames } = session;
  const output = outputNames.find((name) => TOKEN_STATES.includes(name)) ?? outputNames[0];

  // One text at a time: dynamic quantization takes its scale from the whole batch, so neighbours would change it.
  return async (text) => {
    const ids: number[] = tokenizer.encode(prefix + text).ids;
    // The last token is the one that closes every text.
    ids.splice(maxTokens - 1, ids.length - maxTokens);
    const inputs: Record<string, number[]> = {
      input_ids: ids,
      attention_mask: ids.map(() => 1),
      position_ids: [...ids.keys()],
    };
    const tensorOf = (values = ids.map(() => 0)): Tensor =>
      new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
    const feeds = Object.fromEntries(inputNames.map((name) => [name, tensorOf(inputs[name])]));
    const { data, dims } = (await session.run(feeds, [output]))[output];
    const embedding = pool(data as Float32Array, dims[dims.length - 1], pooling);
    const length = norm(embedding) || 1;
    return embedding.map((value) => value / length);
  };
}

/** A sum stands for the mean, as the embedding is normalised next. */
function pool(states: Float32Array, width: number, pooling: Pooling): Float32Array {
  if (pooling === "lasttoken") return states.slice(-width);
  const pooled = states.slice(0, width);
  for (let at = width; at < states.length && pooling !== "cls"; at += width) {
    for (let d = 0; d < width; d++)
      pooled[d] = pooling === "max" ? Math.max(pooled[d], states[at + d]) : pooled[d] + states[at + d];
  }
  return pooled;
}
