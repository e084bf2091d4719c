import { Tokenizer } from "@huggingface/tokenizers";
import { InferenceSession, Tensor } from "onnxruntime-node";
import { appendTo } from "../../dist/arrays.js";
import { norm } from "../../dist/sparse/int8-vectors.js";

const MODEL = "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main";
const WIDTH = 384;
const TOKENS_PER_BATCH = 1024;

async function download(path: string): Promise<Buffer> {
  const response = await fetch(`${MODEL}/${path}`);
  if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

const readJson = async (path: string): Promise<object> => JSON.parse(String(await download(path)));

/** The encoder's word pieces. After the single characters, they are in order of frequency in books and Wikipedia. */
export async function wordPieces(): Promise<string[]> {
  return String(await download("vocab.txt")).split("\n");
}

/** Each text's unit embedding, by mean pooling. */
export async function encode(texts: readonly string[]): Promise<Float32Array[]> {
  const tokenizer = new Tokenizer(await readJson("tokenizer.json"), await readJson("tokenizer_config.json"));
  const session = await InferenceSession.create(await download("onnx/model_quantized.onnx"));
  // A batch has texts of one length, so it needs no padding.
  const ids: number[][] = texts.map((text) => tokenizer.encode(text).ids);
  const byLength = new Map<number, number[]>();
  for (const [text, { length }] of ids.entries()) appendTo(byLength, length, text);

  const embeddings = texts.map(() => new Float32Array(WIDTH));
  for (const [length, all] of byLength) {
    while (all.length > 0) {
      const batch = all.splice(0, Math.ceil(TOKENS_PER_BATCH / length));
      const tokens = batch.flatMap((text) => ids[text]);
      const tensorOf = (valueOfToken: (token: number) => bigint) =>
        new Tensor("int64", BigInt64Array.from(tokens, valueOfToken), [batch.length, length]);
      const { last_hidden_state } = await session.run({
        input_ids: tensorOf(BigInt),
        attention_mask: tensorOf(() => 1n),
        token_type_ids: tensorOf(() => 0n),
      });
      const states = last_hidden_state.data as Float32Array;
      for (let token = 0; token < tokens.length; token++) {
        const sum = embeddings[batch[Math.floor(token / length)]];
        for (let d = 0; d < WIDTH; d++) sum[d] += states[token * WIDTH + d];
      }
    }
  }
  for (const embedding of embeddings) {
    const length = norm(embedding);
    for (let d = 0; d < WIDTH; d++) embedding[d] /= length;
  }
  return embeddings;
}
