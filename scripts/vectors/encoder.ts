import { Encoder } from "../../dist/encoder/encoder.js";
import { HubRepository, MAIN } from "../../dist/encoder/hub-repository.js";
import { chooseEncoder } from "../../dist/encoder/locate.js";
import { DEFAULT_ENCODER } from "../../dist/encoder/spec.js";
import { defaultThreads } from "../../dist/parallel/pool.js";

/** The encoder's word pieces. After the single characters, they are in order of frequency in books and Wikipedia. */
export async function wordPieces(): Promise<string[]> {
  const file = await new HubRepository(DEFAULT_ENCODER.name, MAIN).read("vocab.txt");
  if (!file) throw new Error(`${DEFAULT_ENCODER.name} has no vocab.txt`);
  return String(file.bytes).split("\n");
}

/** Each text's unit embedding, by the default encoder. */
export async function encode(texts: readonly string[]): Promise<Float32Array[]> {
  const encoder = await Encoder.open(() => chooseEncoder({}), defaultThreads());
  return encoder.encode(texts).finally(() => encoder.close());
}
